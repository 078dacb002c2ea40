//! The names by which users choose a back end and its methods.

use std::str::FromStr;
use std::sync::Arc;

use serde::Serialize;
use strum::{Display, EnumString, VariantArray};

use crate::Encoding;

/// Told what long work is under way, and what share of it is done.
pub type Progress = Arc<dyn Fn(&'static str, f32) + Send + Sync>;

/// A name that stands for nothing.
#[derive(Debug, thiserror::Error)]
#[error("choose one of: {0}")]
pub struct UnknownName(String);

fn unknown<T: VariantArray + ToString>(_: &str) -> UnknownName {
    UnknownName(T::VARIANTS.iter().map(T::to_string).collect::<Vec<_>>().join(", "))
}

/// What computes a game.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Display, EnumString, VariantArray, Serialize,
)]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
#[strum(parse_err_ty = UnknownName, parse_err_fn = unknown::<BackendName>)]
#[serde(rename_all = "kebab-case")]
pub enum BackendName {
    /// Circuit bootstrapping and CMux circuits, under a key that nobody holds.
    #[default]
    Cmux,
    /// One bootstrap a gate, under a dealer's key.
    Boolean,
    /// One bootstrap for any function of four bits, under a dealer's key.
    Integer,
    /// No encryption.
    Clear,
}

impl BackendName {
    /// The back ends that encrypt.
    pub const ENCRYPTED: [Self; 3] = [Self::Cmux, Self::Boolean, Self::Integer];

    /// The built-in encodings that the back end can play with, the cheapest for a classic turn first.
    pub fn encodings(self) -> &'static [Encoding] {
        use Encoding::*;
        match self {
            Self::Cmux => &[Exponent, Binary, UpDown, Gray, OneHot, Lfsr, Residue],
            Self::Boolean => &[Binary, UpDown, Gray, OneHot, Lfsr, Residue],
            Self::Integer => &[Residue, Binary, UpDown, Gray, OneHot, Lfsr],
            Self::Clear => Encoding::VARIANTS,
        }
    }

    /// Whether the back end can play with `encoding`.
    pub fn supports(self, encoding: Encoding) -> bool {
        matches!(encoding, Encoding::Custom(_)) || self.encodings().contains(&encoding)
    }

    /// The back end's cheapest way to read a map.
    pub fn terrain_check(self) -> TerrainCheck {
        match self {
            Self::Boolean => TerrainCheck::Pattern,
            Self::Cmux | Self::Integer | Self::Clear => TerrainCheck::Table,
        }
    }
}

impl FromStr for Encoding {
    type Err = UnknownName;

    fn from_str(name: &str) -> Result<Self, UnknownName> {
        let named = Self::VARIANTS.iter().find(|it| it.name().eq_ignore_ascii_case(name));
        named.copied().ok_or_else(|| unknown::<Self>(name))
    }
}

/// How a public [`Field`](crate::Field) is read at a secret place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Display, EnumString, VariantArray, Serialize)]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
#[strum(parse_err_ty = UnknownName, parse_err_fn = unknown::<TerrainCheck>)]
#[serde(rename_all = "kebab-case")]
pub enum TerrainCheck {
    /// One equality test for each cell that is not 0.
    Scan,
    /// A decision diagram over the bits of the coordinates.
    Pattern,
    /// A look-up: by rotation on `cmux`, by row and column lines elsewhere.
    Table,
}

impl TerrainCheck {
    /// Every check.
    pub const ALL: &[Self] = Self::VARIANTS;
}
