//! Seven-segment digits. They are lit in turn, so the eye's averaging is done here.

use crate::chip::Cycles;

/// A segment counts as lit if it shone for this fraction of the brightest one's time. That drops
/// the ghosts that appear while a program changes digit and pattern one after the other.
const DIMMEST_FRACTION: u64 = 8;

#[derive(Clone)]
pub struct Display<const DIGITS: usize> {
    /// Cycles for which each segment of each digit has shone.
    exposure: [[u64; 7]; DIGITS],
    selected: u16,
    segments: u8,
    since: Cycles,
}

impl<const DIGITS: usize> Default for Display<DIGITS> {
    fn default() -> Self {
        Self {
            exposure: [[0; 7]; DIGITS],
            selected: 0,
            segments: 0,
            since: Cycles(0),
        }
    }
}

impl<const DIGITS: usize> Display<DIGITS> {
    /// From now on these segments are lit on each selected digit. Bit 0 is the leftmost.
    pub fn drive(&mut self, selected: u16, segments: u8, now: Cycles) {
        for (digit, exposure) in self.exposure.iter_mut().enumerate() {
            if self.selected >> digit & 1 != 0 {
                for (segment, cycles) in exposure.iter_mut().enumerate() {
                    *cycles += u64::from(self.segments >> segment & 1) * now.since(self.since);
                }
            }
        }
        (self.selected, self.segments, self.since) = (selected, segments, now);
    }

    pub fn take(&mut self, now: Cycles) -> [u8; DIGITS] {
        self.drive(self.selected, self.segments, now);
        let exposure = std::mem::replace(&mut self.exposure, [[0; 7]; DIGITS]);
        let brightest = exposure.as_flattened().iter().max().unwrap_or(&0);
        let is_lit = |cycles: &u64| u8::from(*cycles > brightest / DIMMEST_FRACTION);
        exposure
            .map(|digit| (digit.iter().rev()).fold(0, |bits, cycles| bits << 1 | is_lit(cycles)))
    }
}
