//! The CSV that drives a simulation, as text. Its values are typed once the program is known.

use super::ast::Name;
use crate::source::codes::text::TRACE_FILE;
use crate::source::{Diagnostic, SourceFile, Span};

pub struct Table {
    /// The columns after `scan`.
    pub names: Vec<Name>,
    pub rows: Vec<Row>,
}

pub struct Row {
    /// Scan 0 holds power-up values.
    pub scan: u64,
    pub cells: Vec<String>,
    pub span: Span,
}

pub fn read(file: &SourceFile) -> Result<Table, Diagnostic> {
    let text = file.text.trim_start();
    let origin = file.text.len() - text.len();
    // Spreadsheets part cells by their locale's separator, and it is what follows `scan`.
    let delimiter = text.bytes().take_while(|&byte| byte != b'\n').find(|byte| b",;\t".contains(byte)).unwrap_or(b',');
    let mut builder = csv::ReaderBuilder::new();
    let reader = builder.delimiter(delimiter).has_headers(false).flexible(true).trim(csv::Trim::All);
    let mut reader = reader.from_reader(text.as_bytes());
    let mut records = reader.records().flatten().filter(|record| record.iter().any(|cell| !cell.is_empty()));
    let line = |record: &csv::StringRecord| {
        let rest = text.get(record.position().map_or(0, |at| at.byte() as usize)..).unwrap_or_default().trim_start();
        let start = origin + text.len() - rest.len();
        Span::new(file.id, start..start + rest.find(['\r', '\n']).unwrap_or(rest.len()))
    };
    let header = records.next().filter(|header| header[0].eq_ignore_ascii_case("scan")).ok_or_else(|| {
        let error = TRACE_FILE.at(Span::new(file.id, origin..origin), "The first column must be named `scan`.");
        error.hint("The first line is a header, such as `scan,Start,Stop`.")
    })?;
    let span = line(&header);
    let mut names: Vec<_> = header.iter().skip(1).map(|name| Name::new(name.trim_start_matches('\''), span)).collect();
    while names.pop_if(|name| name.text.is_empty()).is_some() {}

    let mut rows: Vec<Row> = Vec::new();
    for record in records {
        let span = line(&record);
        let error = |message: String| TRACE_FILE.at(span, message);
        let scan: u64 = record[0].parse().map_err(|_| error(format!("`{}` is not a scan number.", &record[0])))?;
        if let Some(last) = rows.last().filter(|last| last.scan >= scan) {
            return Err(error(format!("Scan {scan} follows scan {}, but scan numbers must rise.", last.scan)));
        }
        if record.len() <= names.len() || record.iter().skip(names.len() + 1).any(|cell| !cell.is_empty()) {
            return Err(error(format!("This row has {} cells, and the header has {}.", record.len(), names.len() + 1)));
        }
        rows.push(Row { scan, cells: record.iter().skip(1).take(names.len()).map(String::from).collect(), span });
    }
    Ok(Table { names, rows })
}
