//! One record of output.

use impel::params::Value;

/// A reusable buffer. Numbers are the shortest text that reads back to the same value.
#[derive(Default)]
pub struct Line(Vec<u8>);

impl Line {
    pub fn clear(&mut self) -> &mut Self {
        self.0.clear();
        self
    }

    pub fn bytes(&self) -> &[u8] {
        &self.0
    }

    pub fn raw(&mut self, text: &str) -> &mut Self {
        self.binary(text.as_bytes())
    }

    pub fn binary(&mut self, bytes: &[u8]) -> &mut Self {
        self.0.extend_from_slice(bytes);
        self
    }

    pub fn integer(&mut self, number: u64) -> &mut Self {
        self.raw(itoa::Buffer::new().format(number))
    }

    pub fn number(&mut self, number: impl zmij::Float) -> &mut Self {
        let mut buffer = zmij::Buffer::new();
        let text = buffer.format(number);
        self.raw(text.strip_suffix(".0").unwrap_or(text))
    }

    /// JSON has no infinity and no NaN.
    pub fn json_number<F: zmij::Float + Into<f64> + Copy>(&mut self, number: F) -> &mut Self {
        if number.into().is_finite() { self.number(number) } else { self.raw("null") }
    }

    pub fn json_vector(&mut self, parts: impl IntoIterator<Item = f32>) -> &mut Self {
        self.raw("[");
        for (index, part) in parts.into_iter().enumerate() {
            self.raw(if index > 0 { "," } else { "" }).json_number(part);
        }
        self.raw("]")
    }

    pub fn json_text(&mut self, text: Option<&str>) -> &mut Self {
        serde_json::to_writer(&mut self.0, &text).expect("writing to memory cannot fail");
        self
    }

    pub fn json(&mut self, value: &Value) -> &mut Self {
        let comma = |index: usize| if index > 0 { "," } else { "" };
        match value {
            Value::Bool(_) | Value::Integer(_) => self.raw(&value.to_string()),
            Value::Number(number) => self.json_number(*number),
            Value::Text(text) => self.json_text(Some(text)),
            Value::List(items) => {
                self.raw("[");
                for (index, item) in items.iter().enumerate() {
                    self.raw(comma(index)).json(item);
                }
                self.raw("]")
            }
            Value::Table(entries) => {
                self.raw("{");
                for (index, (key, item)) in entries.iter().enumerate() {
                    self.raw(comma(index)).json_text(Some(key)).raw(":").json(item);
                }
                self.raw("}")
            }
        }
    }

    /// A cell that a spreadsheet shows as this text, and never runs as a formula.
    pub fn csv_text(&mut self, text: &str) -> &mut Self {
        let runs =
            text.starts_with(['\t', '\r']) || text.trim_start().starts_with(['=', '+', '-', '@']);
        let guard = if runs { "'" } else { "" };
        if text.contains([',', ';', '"', '\n', '\r', '\t']) {
            self.raw("\"").raw(guard).raw(&text.replace('"', "\"\"")).raw("\"")
        } else {
            self.raw(guard).raw(text)
        }
    }
}
