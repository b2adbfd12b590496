//! The roll of paper in a teletype.

const WIDTH: usize = 72;
const LINES_KEPT: usize = 500;

#[derive(Default)]
pub struct Paper(Vec<String>);

impl Paper {
    pub fn lines(&self) -> &[String] {
        &self.0
    }

    pub fn print(&mut self, text: &str) {
        let lines = &mut self.0;
        if lines.is_empty() {
            lines.push(String::new());
        }
        for character in text.chars() {
            match lines.last_mut() {
                _ if character == '\n' => lines.push(String::new()),
                Some(line) if line.len() < WIDTH => line.push(character),
                _ => lines.push(character.into()),
            }
        }
        lines.drain(..lines.len().saturating_sub(LINES_KEPT));
    }
}
