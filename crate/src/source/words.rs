//! Numbers, times and lists in words, and text made safe to show.

/// `7,006`.
pub fn grouped(number: u64) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

/// `1 scan`, `2 scans`.
pub fn counted(number: u64, noun: &str) -> String {
    format!("{} {noun}{}", grouped(number), if number == 1 { "" } else { "s" })
}

/// `20 ms`, `1.5 s`, `1 min 10.05 s`, `1 h`.
pub fn duration(milliseconds: f64) -> String {
    if milliseconds < 1000.0 {
        return format!("{} ms", (milliseconds * 1e6).round() / 1e6);
    }
    let whole = milliseconds.round() as u64;
    let parts = [
        ((whole / 86_400_000) as f64, "d"),
        ((whole / 3_600_000 % 24) as f64, "h"),
        ((whole / 60_000 % 60) as f64, "min"),
        ((whole % 60_000) as f64 / 1000.0, "s"),
    ];
    let shown = parts.iter().filter(|(amount, _)| *amount > 0.0).map(|(amount, unit)| format!("{amount} {unit}"));
    shown.collect::<Vec<_>>().join(" ")
}

/// The plant time at which a scan runs.
pub fn scan_time(scan: u64, period_ms: f64) -> String {
    duration(scan.saturating_sub(1) as f64 * period_ms)
}

/// `a, b, c and 5 more`.
pub fn listed<T: AsRef<str>>(items: impl IntoIterator<Item = T>, most: usize) -> String {
    let mut items = items.into_iter();
    let shown: Vec<_> = items.by_ref().take(most).map(|item| item.as_ref().to_owned()).collect();
    match items.count() {
        0 => shown.join(", "),
        more => format!("{} and {} more", shown.join(", "), grouped(more as u64)),
    }
}

/// One line with no control characters, which terminals would obey and XML cannot hold.
pub fn printable(text: &str) -> String {
    let visible = |character: char| match character {
        '\n' | '\r' | '\t' => ' ',
        '\u{FFFE}' | '\u{FFFF}' => char::REPLACEMENT_CHARACTER,
        _ if character.is_control() => char::REPLACEMENT_CHARACTER,
        _ => character,
    };
    text.trim_end().chars().map(visible).collect()
}

/// As text inside HTML, SVG or XML, or inside one of their attributes.
pub fn markup(text: &str) -> String {
    quick_xml::escape::escape(printable(text)).into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_and_times_read_plainly() {
        assert_eq!([999, 7006, 1_000_000].map(grouped), ["999", "7,006", "1,000,000"]);
        assert_eq!(
            [0.0, 0.25, 1500.0, 70_050.0, 3.6e6].map(duration),
            ["0 ms", "0.25 ms", "1.5 s", "1 min 10.05 s", "1 h"]
        );
        assert_eq!(listed(["a", "b", "c"], 2), "a, b and 1 more");
    }
}
