//! Finds the tasks that cannot overlap where a model only says so of each pair.
//!
//! "`a` ends before `b` starts, or `b` before `a`" for every pair of a set is a `disjunctive`, and
//! edge-finding sees what the pairs cannot: that the whole set takes the sum of its durations.

use std::collections::{BTreeMap, HashMap};

use crate::engine::store::Outcome;
use crate::model::{FlatFact, Global, IntVar, Item, Items, Kind, Linear, Role, Sense, VarId};
use crate::parameters::presolve::{FEWEST_TASKS, MAX_PAIR_LOOKS, MAX_PRECEDENCES};
use crate::presolve::{Rewriter, Variables};

/// Longer gaps are not taken for durations, whose sums must not overflow.
const MAX_GAP: i64 = 1 << 40;

/// For each condition, two starts, and how far the second is at least above the first if it holds.
type Precedences<'a> = HashMap<FlatFact, (VarId, VarId, i64, &'a Item)>;

/// For each start, the others that it is apart from, with the gap for when it comes first.
type Pairs<'a> = BTreeMap<VarId, BTreeMap<VarId, (i64, &'a Item)>>;

pub(super) fn run(items: &Items, rewriter: &mut Rewriter) -> Outcome {
    let mut pairs = pairs(items, &mut rewriter.variables);
    pairs.retain(|_, gaps| gaps.len() + 1 >= FEWEST_TASKS);
    let mut looks = 0;
    while let Some((first, gaps)) = pairs.pop_first() {
        let mut rest: Vec<VarId> =
            gaps.keys().copied().filter(|other| pairs.contains_key(other)).collect();
        while rest.len() + 1 >= FEWEST_TASKS && looks < MAX_PAIR_LOOKS {
            let mut set = Vec::new();
            rest.retain(|&start| {
                let joins = set
                    .iter()
                    .inspect(|_| looks += 1)
                    .all(|other| pairs[&start].contains_key(other));
                set.extend(joins.then_some(start));
                !joins
            });
            let members = set.iter().map(|start| (*start, &pairs[start])).chain([(first, &gaps)]);
            let tasks = members.filter_map(|(start, gaps)| {
                let least = set
                    .iter()
                    .chain([&first])
                    .filter_map(|other| Some(gaps.get(other)?.0))
                    .min()?;
                Some((rewriter.variables.handle(start), IntVar::from(least)))
            });
            let (starts, durations): (Vec<_>, Vec<_>) = tasks.unzip();
            // Each pair serves one set.
            for (start, other) in
                set.iter().flat_map(|start| set.iter().map(move |other| (start, other)))
            {
                pairs.get_mut(start).and_then(|gaps| gaps.remove(other));
            }
            if starts.len() >= FEWEST_TASKS {
                let kind =
                    Kind::Global(Box::new(Global::Disjunctive { starts, durations, setups: None }));
                rewriter.add(gaps[&set[0]].1.derive(Role::Implied, kind));
            }
        }
    }
    Ok(())
}

fn precedences<'a>(items: &'a Items, variables: &mut Variables) -> Precedences<'a> {
    let precedences = items.active().filter_map(|(_, item)| {
        let Kind::Linear(Linear { terms, sense: Sense::AtMost, bound }) = &item.kind else {
            return None;
        };
        let ([(first, 1), (second, -1)] | [(second, -1), (first, 1)]) = terms[..] else {
            return None;
        };
        let gap = i64::try_from(-bound).ok().filter(|gap| (1..=MAX_GAP).contains(gap))?;
        let condition = variables.canonical(item.enforced_by?);
        let are_apart = variables.image(first).root != variables.image(second).root;
        (condition.var != VarId::ZERO && are_apart)
            .then_some((condition, (first, second, gap, item)))
    });
    precedences.take(MAX_PRECEDENCES).collect()
}

fn pairs<'a>(items: &'a Items, variables: &mut Variables) -> Pairs<'a> {
    let (precedences, mut pairs) = (precedences(items, variables), Pairs::new());
    // One of two facts holds if they are a clause, or a condition and its opposite.
    let choices =
        items.active().take_while(|_| !precedences.is_empty()).filter_map(|(_, item)| match &item
            .kind
        {
            Kind::Clause(facts) => facts[..].try_into().ok(),
            Kind::Linear(_) => item.enforced_by.map(|condition| [condition, !condition]),
            _ => None,
        });
    for choice in choices {
        let [one, other] = choice.map(|fact| precedences.get(&variables.canonical(fact)));
        if let Some((&(a, b, after_a, item), &(c, d, after_b, _))) = one.zip(other)
            && (a, b) == (d, c)
        {
            pairs.entry(a).or_default().insert(b, (after_a, item));
            pairs.entry(b).or_default().insert(a, (after_b, item));
        }
    }
    pairs
}
