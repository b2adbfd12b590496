//! Loading tapes into a KIM-1's memory, and punching it out again.

use std::io::Write;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use crate::asm::Image;
use crate::host;
use crate::host::files::{MEGABYTE, exists, read_text, update_atomically};
use crate::machine::Machine;
use crate::rom::format::{self, Format};

pub type Range = RangeInclusive<u32>;

const BOARD_RAM: [Range; 2] = [0x0000..=0x03FF, 0x1780..=0x17FF];
const EXPANSION: Range = 0x0400..=0x13FF;
/// The board's RAM without the monitor's bytes and the top of its stack, which a tape could not
/// overwrite while the monitor loads it.
const USERS_RAM: [Range; 4] = [
    0x0000..=0x00EE,
    0x0100..=0x01EF,
    0x0200..=0x03FF,
    0x1780..=0x17E6,
];

/// Reads `0200-03FF`.
pub fn parse_range(text: &str) -> Result<Range> {
    let address = |text: &str| u16::from_str_radix(text.trim().trim_start_matches('$'), 16).ok();
    (text.split_once('-'))
        .and_then(|(first, last)| Some(address(first)?.into()..=address(last)?.into()))
        .filter(|range: &Range| !range.is_empty())
        .context("a range is a first and a last address in hex, such as 0200-03FF")
}

/// Puts a tape into RAM, or refuses it if any byte would miss.
pub fn load(kim: &mut dyn Machine, path: &Path, expansion_ram: bool) -> Result<()> {
    let name = path.display();
    let image = format::read(&read_text(path, MEGABYTE)?)
        .with_context(|| format!("cannot load {name}"))?
        .with_context(|| format!("{name} is not a paper tape, Intel HEX or hex text"))?;
    for (start, bytes) in image.segments() {
        for address in (start..).take(bytes.len()) {
            if EXPANSION.contains(&address) {
                ensure!(
                    expansion_ram,
                    "{name} needs RAM at {address:04X}; leave out --bare"
                );
            } else if !BOARD_RAM.iter().any(|ram| ram.contains(&address)) {
                bail!("{name} has a byte for {address:04X}, but RAM is 0000-13FF and 1780-17FF");
            }
        }
    }
    kim.load(&image);
    Ok(())
}

/// Where memory is saved, and how much of it.
#[derive(Clone, Debug, Default)]
pub struct Punch {
    /// None for a new file in the present folder.
    pub file: Option<PathBuf>,
    /// Empty for all of the user's RAM.
    pub ranges: Vec<Range>,
    pub expansion_ram: bool,
}

impl Punch {
    /// Writes the tape, and gives its name.
    pub fn save(&self, kim: &dyn Machine) -> Result<PathBuf> {
        let unused = || {
            let names = (1..).map(|number| PathBuf::from(format!("kim1-{number}.ptp")));
            names.into_iter().find(|name| !exists(name))
        };
        let file = self.file.clone().or_else(unused).unwrap_or_default();
        let format = Format::of_file(&file).filter(|format| *format == Format::Ihex);
        // It may be a tape that was loaded.
        update_atomically(
            &file,
            &format.unwrap_or(Format::Tape).write(&self.image(kim))?,
        )?;
        Ok(file)
    }

    /// On leaving there is no second try, so a tape that cannot be written is printed.
    pub fn save_or_print(&self, kim: &dyn Machine) -> Result<()> {
        let Err(error) = self.save(kim) else {
            return Ok(());
        };
        match host::stdout().write_all(&Format::Tape.write(&self.image(kim))?) {
            Ok(()) => Err(error.context("the tape is printed instead of saved")),
            Err(_) => Err(error),
        }
    }

    fn image(&self, kim: &dyn Machine) -> Image {
        let mut image = Image::default();
        for range in self.ranges_of(kim) {
            let first = *range.start();
            image.write(first, &range.map(|at| kim.peek(at)).collect::<Vec<_>>());
        }
        image
    }

    fn ranges_of(&self, kim: &dyn Machine) -> Vec<Range> {
        if !self.ranges.is_empty() {
            return self.ranges.clone();
        }
        let last_used = (EXPANSION.rev()).find(|&at| self.expansion_ram && kim.peek(at) != 0);
        let expansion = last_used.map(|last| *EXPANSION.start()..=last | 0xFF);
        USERS_RAM.into_iter().chain(expansion).collect()
    }
}
