//! Which vector instructions run.

use std::{env, fmt};

use fearless_simd::Level;

use crate::Error;

/// A build of the vector code. Wider ones compare greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum InstructionSet {
    /// Runs on every processor, with 128-bit vectors where it has them: SSE on x86, Neon on Arm.
    Portable,
    /// 256-bit vectors, on x86 from Intel Haswell and AMD Zen.
    Avx2,
    /// 512-bit vectors, on x86 from Intel Ice Lake and AMD Zen 4.
    Avx512,
}

impl InstructionSet {
    pub(crate) const ALL: &[Self] = &[Self::Avx512, Self::Avx2, Self::Portable];

    /// Those that this processor has, widest first.
    pub fn available() -> impl Iterator<Item = Self> {
        Self::ALL.iter().copied().filter(|set| set.level().is_some())
    }

    /// The name, as `FERZ_SIMD` spells it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Portable => "portable",
            Self::Avx2 => "avx2",
            Self::Avx512 => "avx512",
        }
    }

    /// The cap that `FERZ_SIMD` sets, if any.
    pub(crate) fn from_env() -> Result<Option<Self>, Error> {
        let Some(name) = env::var_os("FERZ_SIMD").filter(|name| !name.is_empty()) else {
            return Ok(None);
        };
        match Self::ALL.iter().find(|set| name == set.name()) {
            Some(&set) => Ok(Some(set)),
            None => Err(Error::UnknownInstructionSet(name.to_string_lossy().into_owned())),
        }
    }

    /// The widest level of this processor that is within `cap`.
    pub(crate) fn widest_level(cap: Option<Self>) -> Level {
        let allowed = Self::ALL.iter().filter(|&&set| cap.is_none_or(|cap| set <= cap));
        allowed.filter_map(|set| set.level()).next().unwrap_or(Level::baseline())
    }

    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    fn level(self) -> Option<Level> {
        let best = Level::new();
        match self {
            Self::Portable => Some(best.as_sse4_2().map_or(best, Level::Sse4_2)),
            Self::Avx2 => best.as_avx2().map(Level::Avx2),
            Self::Avx512 => best.as_avx512().map(Level::Avx512),
        }
    }

    #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
    fn level(self) -> Option<Level> {
        (self == Self::Portable).then(Level::new)
    }
}

impl fmt::Display for InstructionSet {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(self.name())
    }
}
