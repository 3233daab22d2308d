//! A board as someone gives it: to be completed, or to be checked.

use crate::check::first_attack;
use crate::{Board, Error, Flaw, Rule, Square};

/// Queens and blocked squares on a board. [`Queens::completing`](crate::Queens::completing) adds the
/// other queens, and [`check`](Self::check) says whether it is a solution already.
///
/// ```
/// use ferz_queens::{Position, Queens, Rule, Square};
///
/// let position = Position::parse("b4 d5", Some(8))?;
/// assert!(position.queens().eq([Square::new(3, 3), Square::new(4, 1)]));
/// assert_eq!(position.check(Rule::Classic).unwrap_err().to_string(), "row 1 has no queen");
/// assert_eq!(Queens::completing(position).count()?, 2);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    size: usize,
    queens: Squares,
    blocked: Squares,
}

/// A set of squares, in order, in half the memory of [`Square`]s.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
struct Squares(Vec<[u32; 2]>);

impl Squares {
    fn new(squares: impl IntoIterator<Item = Square>, size: usize) -> Result<Self, Error> {
        let pack = |square: Square| match square.row.max(square.column) < size {
            true => Ok([square.row as u32, square.column as u32]),
            false => Err(Error::OffBoard { square, size }),
        };
        let mut packed = squares.into_iter().map(pack).collect::<Result<Vec<_>, _>>()?;
        packed.sort_unstable();
        packed.dedup();
        Ok(Self(packed))
    }

    fn iter(&self) -> impl ExactSizeIterator<Item = Square> + Clone {
        self.0.iter().map(|&[row, column]| Square::new(row as usize, column as usize))
    }

    fn contains(&self, square: Square) -> bool {
        self.0.binary_search(&[square.row as u32, square.column as u32]).is_ok()
    }
}

impl Position {
    /// The largest n of any board.
    pub const MAX_SIZE: usize = 200_000_000;

    /// A board of `size` by `size` squares. The queens may attack each other, and a square that is
    /// named twice counts once.
    ///
    /// # Errors
    ///
    /// [`Error::OffBoard`], or [`Error::Oversized`] beyond [`Self::MAX_SIZE`].
    pub fn new(
        size: usize,
        queens: impl IntoIterator<Item = Square>,
        blocked: impl IntoIterator<Item = Square>,
    ) -> Result<Self, Error> {
        if size > Self::MAX_SIZE {
            return Err(Error::Oversized);
        }
        Ok(Self {
            size,
            queens: Squares::new(queens, size)?,
            blocked: Squares::new(blocked, size)?,
        })
    }

    /// The number of rows and of columns.
    pub fn size(&self) -> usize {
        self.size
    }

    /// The squares of the queens, in order.
    pub fn queens(&self) -> impl ExactSizeIterator<Item = Square> + Clone {
        self.queens.iter()
    }

    /// The squares on which no queen may stand, in order. They do not stop an attack.
    pub fn blocked(&self) -> impl ExactSizeIterator<Item = Square> + Clone {
        self.blocked.iter()
    }

    /// Whether this is a solution under `rule`, in linear time.
    ///
    /// # Errors
    ///
    /// Why it is not. That is [`Flaw::EmptyRow`] only if there is no [obstacle](Self::obstacle).
    pub fn check(&self, rule: Rule) -> Result<(), Flaw> {
        if let Some(attack) = first_attack(self.queens(), self.size, rule) {
            return Err(attack.into());
        }
        if let Some(square) = self.blocked().find(|&square| self.queens.contains(square)) {
            return Err(Flaw::Blocked(square));
        }
        let filled = self.queens().zip(0..).take_while(|(queen, row)| queen.row == *row).count();
        if filled < self.size { Err(Flaw::EmptyRow(filled)) } else { Ok(()) }
    }

    /// A flaw that no further queens could mend, and so a reason why there is no completion.
    pub fn obstacle(&self, rule: Rule) -> Option<Flaw> {
        self.check(rule).err().filter(|flaw| !matches!(flaw, Flaw::EmptyRow(_)))
    }
}

impl From<&Board> for Position {
    fn from(board: &Board) -> Self {
        Self::new(board.size(), board.queens(), []).expect("a board's queens are on it")
    }
}
