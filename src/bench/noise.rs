//! The noise of real joint keys against the model, stage by stage.

use anyhow::Result;
use keygen::{KeySet, Measurement, measure_noise};

use super::case::Label;
use super::rig::quiet;
use super::stats::Estimate;

/// The noise of one stage, as variances on the torus.
#[derive(Clone)]
pub struct NoiseRow {
    pub label: Label,
    /// One for each key, as is `measured`, their mean.
    pub samples: Vec<f64>,
    pub measured: Estimate,
    /// The mean of the model's variances for the same keys.
    pub predicted: f64,
    /// Measured over predicted, paired by key.
    pub ratio: Estimate,
}

/// The measurements under keys of one number of players. Errors under one key are not
/// independent, so each sample takes a ceremony of its own.
pub struct Noise {
    players: usize,
    keys: Vec<Vec<Measurement>>,
}

impl Noise {
    pub fn new(players: usize) -> Self {
        Self { players, keys: Vec::new() }
    }

    pub fn sample(&mut self) -> Result<()> {
        self.keys.push(measure_noise(&KeySet::generate(self.players, &quiet())?.0));
        Ok(())
    }

    /// A row for each stage, once there are two samples.
    pub fn rows(&self) -> Vec<NoiseRow> {
        let row = |(index, first): (usize, &Measurement)| {
            let (samples, models): (Vec<_>, Vec<_>) =
                self.keys.iter().map(|key| (key[index].measured, key[index].predicted)).unzip();
            let variant = first.stage.replace(' ', "-");
            Some(NoiseRow {
                label: Label::joint("noise", &variant, self.players),
                measured: Estimate::mean(&samples)?,
                predicted: Estimate::mean(&models)?.value,
                ratio: Estimate::paired_ratio(&samples, &models)?,
                samples,
            })
        };
        self.keys.first().into_iter().flatten().enumerate().filter_map(row).collect()
    }
}
