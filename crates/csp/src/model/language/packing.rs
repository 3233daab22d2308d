//! Rectangles and bins, as users state them.

use std::borrow::Borrow;
use std::sync::Arc;

use super::exprs;
use crate::model::{BinPacking, Constraint, Error, Expr, Extent, Global, MAX_VALUE, Rectangles};

/// No two rectangles overlap: of each two, one ends on some axis where the other starts, or before.
/// A rectangle covers `x..x + width` and `y..y + height`. Sizes are not negative, and the four lists
/// must be equally long.
///
/// A rectangle with a size of zero is a line or a point. It may lie on the border of another, but
/// not inside or across it. [`diffn_nonstrict`] lets it lie anywhere.
///
/// Up to 100 rectangles have a Boolean for each way in which each two can be apart, and more have
/// one propagator. Their shadows on each axis are a [`cumulative`](crate::cumulative).
///
/// ```
/// use ferz_csp::{Model, diffn};
///
/// // Two dominoes lie on a board of 3 by 2.
/// let mut model = Model::new();
/// let (xs, ys) = (model.int_vars(2, 0..=1), model.int_vars(2, 0..=1));
/// model.post(diffn(&xs, &ys, [2, 2], [1, 1]));
/// assert_eq!(model.solver()?.count()?, 8);
/// # Ok::<(), ferz_csp::Error>(())
/// ```
pub fn diffn(
    xs: impl IntoIterator<Item: Into<Expr>>,
    ys: impl IntoIterator<Item: Into<Expr>>,
    widths: impl IntoIterator<Item: Into<Expr>>,
    heights: impl IntoIterator<Item: Into<Expr>>,
) -> Constraint {
    rectangles([exprs(xs), exprs(ys), exprs(widths), exprs(heights)], true)
}

/// Like [`diffn`], but a rectangle with a size of zero may lie anywhere. So a rectangle is made
/// optional by multiplying its width by its presence.
pub fn diffn_nonstrict(
    xs: impl IntoIterator<Item: Into<Expr>>,
    ys: impl IntoIterator<Item: Into<Expr>>,
    widths: impl IntoIterator<Item: Into<Expr>>,
    heights: impl IntoIterator<Item: Into<Expr>>,
) -> Constraint {
    rectangles([exprs(xs), exprs(ys), exprs(widths), exprs(heights)], false)
}

fn rectangles(lists: [Vec<Expr>; 4], is_strict: bool) -> Constraint {
    let lengths = lists.each_ref().map(Vec::len);
    let [xs, ys, widths, heights] = lists;
    let extents =
        |starts, sizes| std::iter::zip(starts, sizes).map(|(start, size)| Extent { start, size });
    let rectangles = extents(xs, widths).zip(extents(ys, heights)).map(Into::into).collect();
    Constraint::global(Global::Rectangles(Rectangles { rectangles, is_strict }))
        .with_length("the heights of a diffn", lengths[0], lengths[3])
        .with_length("the widths of a diffn", lengths[0], lengths[2])
        .with_length("the ys of a diffn", lengths[0], lengths[1])
}

/// Each item is in the bin that `bins` gives, counted from 0, and each of `loads` is the total of
/// the `weights` of the items in that bin. So the domain of a load gives the capacity. There must be
/// a weight for each item, and a negative one is a mistake.
///
/// It bounds the loads, keeps items out of bins that lack room, and puts them into bins that need
/// them (Shaw, 2004). It fails if the bound L2 (Martello and Toth, 1990) asks for more bins.
///
/// ```
/// use ferz_csp::{Model, bin_packing, max};
///
/// let mut model = Model::new();
/// let (bins, loads) = (model.int_vars(5, 0..5), model.int_vars(5, 0..=10));
/// model.post(bin_packing(&bins, [7, 6, 4, 2, 1], &loads));
/// let used = model.define(max(&bins) + 1);
/// assert_eq!(model.solver()?.minimize(used)?.map(|best| best.value(used)), Some(2));
/// # Ok::<(), ferz_csp::Error>(())
/// ```
pub fn bin_packing(
    bins: impl IntoIterator<Item: Into<Expr>>,
    weights: impl IntoIterator<Item: Borrow<i64>>,
    loads: impl IntoIterator<Item: Into<Expr>>,
) -> Constraint {
    let weights: Arc<[i64]> = weights.into_iter().map(|weight| *weight.borrow()).collect();
    let total = weights.iter().try_fold(0, |total, &weight| match weight {
        ..0 => Err(Error::NegativeWeight { weight, origin: None }),
        _ if weight > MAX_VALUE - total => Err(Error::Overflow),
        _ => Ok(total + weight),
    });
    let (bins, loads) = (exprs(bins), exprs(loads));
    let (expected, found) = (bins.len(), weights.len());
    Constraint::global(Global::BinPacking(BinPacking { bins, weights, loads }))
        .provided(total.map(drop))
        .with_length("the weights of a bin packing", expected, found)
}
