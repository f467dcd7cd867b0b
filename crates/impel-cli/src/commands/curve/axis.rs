//! One axis of a chart.

/// Maps a range of values to a range of pixels.
pub struct Axis {
    pub values: [f64; 2],
    pub pixels: [f32; 2],
}

impl Axis {
    /// A value beyond an end is put at that end.
    pub fn pixel(&self, value: impl Into<f64>) -> f32 {
        let ([low, high], [from, to]) = (self.values, self.pixels);
        from + ((value.into() - low) / (high - low)).clamp(0.0, 1.0) as f32 * (to - from)
    }

    /// Round values, at least `spacing` pixels apart.
    pub fn ticks(&self, spacing: f32) -> impl Iterator<Item = f64> {
        let ([low, high], [from, to]) = (self.values, self.pixels);
        let least = (high - low) / f64::from(((to - from).abs() / spacing).clamp(1.0, 20.0));
        let decades = std::iter::successors(Some(1e-50), |decade| Some(decade * 10.0)).take(100);
        let mut steps = decades.flat_map(|decade| [decade, 2.0 * decade, 5.0 * decade]);
        let step = steps.find(|&step| step >= least).unwrap_or(least);
        let (first, last) =
            ((low / step - 1e-6).ceil() as i32, (high / step + 1e-6).floor() as i32);
        (first..=last).map(move |count| f64::from(count) * step)
    }
}

/// Three significant digits.
pub fn figure(number: impl Into<f64>) -> String {
    let number = number.into() + 0.0;
    let rounded: f64 = format!("{number:.2e}").parse().unwrap_or(number);
    let is_plain = rounded == 0.0 || (1e-3..1e6).contains(&rounded.abs());
    if is_plain { rounded.to_string() } else { format!("{rounded:e}") }
}
