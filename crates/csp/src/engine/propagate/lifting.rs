//! Lifting creeping bounds that each follow the least of several others, as through an `element`.
//!
//! No single inequality holds there. But in any solution, take a rising side that is least far above its
//! current bound. The side that it follows is then no further above its own, so the trail leads out of
//! the rising sides or round a cycle that gains. All of them must therefore rise as far as the nearest way out.

use std::collections::BTreeMap;

use crate::engine::store::{Atom, Side, State, View};

/// Where the premises hold, a side is at least one of the options.
pub(super) struct Choice {
    pub premises: Vec<Atom>,
    pub options: Vec<View>,
}

/// Where the premises hold, each of the sides is higher by the rise. Without a rise, they cannot hold.
pub(super) struct Lift {
    pub premises: Vec<Atom>,
    pub sides: Vec<Side>,
    pub rise: Option<i64>,
}

/// `choices` may have several for each rising side.
pub(super) fn lift(state: &State, choices: &[(Side, Choice)]) -> Option<Lift> {
    let slack = |side: Side, option: View| state.min(option) - state.lower(side);
    // A cycle that gains nothing could hold its sides where they are. So a side is taken only after
    // every option that it is level with.
    let mut taken: BTreeMap<Side, &Choice> = BTreeMap::new();
    let is_inner = |taken: &BTreeMap<Side, &Choice>, option: View| {
        option.scale == 1 && taken.contains_key(&option.side)
    };
    loop {
        let before = taken.len();
        for (side, choice) in choices {
            let leads =
                |&option: &View| slack(*side, option) >= i64::from(!is_inner(&taken, option));
            if !taken.contains_key(side) && choice.options.iter().all(leads) {
                taken.insert(*side, choice);
            }
        }
        if taken.len() == before {
            break;
        }
    }

    let mut lift =
        Lift { premises: Vec::new(), sides: taken.keys().copied().collect(), rise: None };
    for (&side, choice) in &taken {
        lift.premises.extend(&choice.premises);
        for &option in choice.options.iter().filter(|&&option| !is_inner(&taken, option)) {
            lift.premises.push(option.at_least(state.min(option)));
            lift.rise = Some(lift.rise.unwrap_or(i64::MAX).min(slack(side, option)));
        }
    }
    (!taken.is_empty()).then_some(lift)
}
