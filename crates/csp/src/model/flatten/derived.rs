//! Decomposing the functions that have no propagator of their own.

use std::collections::BTreeMap;

use super::Flattener;
use super::integers::Provisos;
use super::logic::Flat;
use crate::model::language::Derived;
use crate::model::{Domain, Error, Expr, Fact, IntVar, all, any, element, max, sum};
use crate::parameters::flatten::{MAX_MEAN_VALUES, MAX_PAIRWISE_VALUES};

impl Flattener<'_> {
    /// A variable that equals `derived`.
    pub(super) fn derive(
        &mut self,
        derived: &Derived<Expr>,
        provisos: &mut Provisos,
    ) -> Result<IntVar, Error> {
        let result = match derived {
            Derived::IfThenElse { condition, then, otherwise } => {
                let flag = self.variable(condition, provisos)?;
                let then = self.branch(flag.is(1), then, provisos)?;
                let otherwise = self.branch(flag.is(0), otherwise, provisos)?;
                Some(self.total(element([otherwise, then], flag))?)
            }
            Derived::Element2d { cells, width, row, column } => {
                let cells = self.variables(cells, provisos)?;
                let height = cells.len().checked_div(*width).unwrap_or(0);
                let row = self.within(row, &Domain::indices(height), provisos)?;
                let column = self.within(column, &Domain::indices(*width), provisos)?;
                row.zip(column).map(|place| self.cell(&cells, *width, place)).transpose()?
            }
            Derived::ArgMax(items) => {
                let items = self.variables(items, provisos)?;
                self.arg_max(&items)?
            }
            Derived::ArgMin(items) => {
                let items = self.variables(items, provisos)?;
                self.arg_max(&items.into_iter().map(|item| -item).collect::<Vec<_>>())?
            }
            Derived::Nvalue(items) => {
                let items = self.variables(items, provisos)?;
                Some(self.nvalue(&items)?)
            }
            Derived::PiecewiseLinear(x, points) => {
                let span = points[0].0..=points[points.len() - 1].0;
                let x = self.within(x, &span.into(), provisos)?;
                x.map(|x| self.interpolate(x, points)).transpose()?
            }
        };
        result.map_or_else(|| self.never_defined(provisos), Ok)
    }

    fn variables(&mut self, exprs: &[Expr], provisos: &mut Provisos) -> Result<Vec<IntVar>, Error> {
        exprs.iter().map(|expr| self.variable(expr, provisos)).collect()
    }

    /// A variable that equals `expr`, which need only be defined where `is_taken` is true.
    fn branch(
        &mut self,
        is_taken: Fact,
        expr: &Expr,
        provisos: &mut Provisos,
    ) -> Result<IntVar, Error> {
        let mut own = Some(Vec::new());
        let var = self.variable(expr, &mut own)?;
        for fact in own.into_iter().flatten() {
            let proviso = Flat::Any(vec![(!is_taken).into(), fact]);
            match provisos {
                Some(facts) => facts.push(self.name_flat(proviso)?),
                None => self.post_flat(None, proviso)?,
            }
        }
        Ok(var)
    }

    /// A variable for an argument that must be `allowed`, unless it never is.
    fn within(
        &mut self,
        argument: &Expr,
        allowed: &Domain,
        provisos: &mut Provisos,
    ) -> Result<Option<IntVar>, Error> {
        let var = self.variable(argument, provisos)?;
        if let Some(facts) = provisos {
            return self.stand_in(var, allowed, facts);
        }
        self.post_flat(None, Flat::Member(var, allowed.clone()))?;
        Ok((!allowed.is_empty()).then_some(var))
    }

    /// Elements tie the row and the column to the cell's place, since a sum would not see their holes.
    /// The sum is there too, for the relaxation and for the readers of tours.
    fn cell(
        &mut self,
        cells: &[IntVar],
        width: usize,
        (row, column): (IntVar, IntVar),
    ) -> Result<IntVar, Error> {
        let place = self.model.new_var(Domain::indices(cells.len()))?;
        let (places, width) = (0..cells.len() as i64, width as i64);
        self.require(None, &element(places.clone().map(|at| at / width), place).eq(row), true)?;
        self.require(None, &element(places.map(|at| at % width), place).eq(column), true)?;
        self.require(None, &(row * width + column).eq(place), true)?;
        self.total(element(cells, place))
    }

    fn arg_max(&mut self, items: &[IntVar]) -> Result<Option<IntVar>, Error> {
        if items.is_empty() {
            return Ok(None);
        }
        let greatest = self.total(max(items))?;
        let first = self.model.new_var(Domain::indices(items.len()))?;
        self.require(None, &element(items, first).eq(greatest), true)?;
        for (place, item) in (0..).zip(items) {
            self.require(Some(first.at_least(place + 1).into()), &item.lt(greatest), true)?;
        }
        Ok(Some(first))
    }

    fn nvalue(&mut self, items: &[IntVar]) -> Result<IntVar, Error> {
        let sizes = items.iter().map(|item| self.model.domain(item.base()).size());
        if sizes.fold(0, u64::saturating_add) > MAX_MEAN_VALUES * items.len() as u64 {
            if items.len() <= MAX_PAIRWISE_VALUES {
                let is_new =
                    |at: usize| all(items[..at].iter().map(|earlier| earlier.ne(items[at])));
                return self.total(sum((0..items.len()).map(is_new)));
            }
            let sorted = self.sorted(items.iter().map(|&item| [item]).collect())?;
            return self.total(sum(sorted.windows(2).map(|pair| pair[0][0].lt(pair[1][0]))) + 1);
        }
        let mut takers = BTreeMap::<i64, Vec<Fact>>::new();
        for item in items {
            for value in self.model.domain(item.base()).values() {
                let value = item.apply(value)?;
                takers.entry(value).or_default().push(item.is(value));
            }
        }
        let len = items.len() as i64;
        let used = self.model.new_var((len.min(1)..=len).into())?;
        self.require(None, &sum(takers.into_values().map(any)).eq(used), true).map(|()| used)
    }

    /// `x` is between the first and the last of `points`.
    fn interpolate(&mut self, x: IntVar, points: &[(i64, i64)]) -> Result<IntVar, Error> {
        let ends = || points.windows(2).map(|pair| (pair[0].1, pair[1].1));
        let (lows, highs) = (ends().map(|(a, b)| a.min(b)), ends().map(|(a, b)| a.max(b)));
        let range = lows.clone().min().unwrap_or(0)..=highs.clone().max().unwrap_or(0);
        let y = self.model.new_var(range.into())?;
        let piece = self.model.new_var(Domain::indices(points.len() - 1))?;
        self.require(None, &(y.ge(element(lows, piece)) & y.le(element(highs, piece))), true)?;

        let steps: Vec<_> =
            points.windows(2).map(|pair| (pair[1].0 - pair[0].0, pair[1].1 - pair[0].1)).collect();
        let bends = steps.windows(2).map(|pair| {
            let [(run, rise), (next_run, next_rise)] = [pair[0], pair[1]];
            i128::from(next_rise) * i128::from(run) - i128::from(rise) * i128::from(next_run)
        });
        // A convex function is above the lines of all its pieces, and a concave one below them.
        let is_convex = bends.clone().all(|bend| bend >= 0);
        let is_concave = bends.clone().all(|bend| bend <= 0);
        for ((place, &(x0, y0)), &(run, rise)) in (0..).zip(points).zip(&steps) {
            self.require(None, &piece.at_least(place).iff(x.at_least(x0)), true)?;
            let remainder = rise * Expr::from(x - x0) - run * Expr::from(y - y0);
            let guard = Some(piece.is(place).into());
            self.require(guard.filter(|_| !is_concave), &remainder.clone().ge(0), true)?;
            self.require(guard.filter(|_| !is_convex), &remainder.lt(run), true)?;
        }
        Ok(y)
    }
}
