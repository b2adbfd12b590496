//! The keypad: where each key is drawn, with the letter that presses it.

use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect, Size};
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use ratatui::widgets::Widget;

use crate::machine::Key;
use crate::ui::terminal::Theme;

const PITCH: Size = Size::new(8, 2);

type Rows = &'static [&'static [Key]];

pub fn size(rows: Rows) -> Size {
    let columns = rows.iter().map(|row| row.len()).max().unwrap_or(0);
    Size::new(
        columns as u16 * PITCH.width,
        rows.len() as u16 * PITCH.height,
    )
}

/// The key at a place on the screen, if the keypad is drawn in `area`.
pub fn clicked(rows: Rows, area: Rect, place: Position) -> Option<Key> {
    places(rows, area).find_map(|(key, cap)| cap.contains(place).then_some(key))
}

fn places(rows: Rows, area: Rect) -> impl Iterator<Item = (Key, Rect)> {
    (0..).zip(rows).flat_map(move |(row, keys)| {
        (0..).zip(*keys).map(move |(column, key)| {
            let (x, y) = (area.x + column * PITCH.width, area.y + row * PITCH.height);
            (
                *key,
                Rect::new(x, y, PITCH.width, PITCH.height).intersection(area),
            )
        })
    })
}

pub struct Keypad {
    pub rows: Rows,
    pub down: Option<Key>,
    pub theme: Theme,
}

impl Widget for Keypad {
    fn render(self, area: Rect, buffer: &mut Buffer) {
        for (key, cap) in places(self.rows, area) {
            let style = match self.down == Some(key) {
                true => self.theme.accent().reversed(),
                false => Style::new().bold(),
            };
            let letter = if key.legend.len() > 1 {
                key.letter
            } else {
                ' '
            };
            let faint = self.theme.faint();
            let line = Line::from_iter([
                Span::styled("[", faint),
                Span::styled(format!("{key:^4}"), style),
                Span::styled("]", faint),
                Span::styled(letter.to_string(), self.theme.accent()),
            ]);
            line.render(cap, buffer);
        }
    }
}
