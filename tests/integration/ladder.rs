//! Writes small PLCopen drawings. Element 0 is the left rail, and `3.Q` is a pin of element 3.

#[derive(Default)]
pub struct Ladder {
    elements: Vec<String>,
    variables: String,
    units: String,
}

fn socket(sources: &str) -> String {
    let connection = |source: &str| match source.split_once('.') {
        Some((id, pin)) => format!(r#"<connection refLocalId="{id}" formalParameter="{pin}"/>"#),
        None => format!(r#"<connection refLocalId="{source}"/>"#),
    };
    format!("<connectionPointIn>{}</connectionPointIn>", sources.split_whitespace().map(connection).collect::<String>())
}

/// Each is `name:TYPE`, or `name:TYPE:initial`.
pub fn variables(list: &str) -> String {
    let variable = |declaration: &str| {
        let parts: Vec<&str> = declaration.split(':').collect();
        let ty = if ["BOOL", "INT"].contains(&parts[1]) {
            format!("<{}/>", parts[1])
        } else {
            format!(r#"<derived name="{}"/>"#, parts[1])
        };
        let initial = parts
            .get(2)
            .map_or(String::new(), |value| format!(r#"<initialValue><simpleValue value="{value}"/></initialValue>"#));
        format!(r#"<variable name="{}"><type>{ty}</type>{initial}</variable>"#, parts[0])
    };
    list.split_whitespace().map(variable).collect()
}

impl Ladder {
    /// It has the inputs `a`, `b` and `n`, the outputs `p`, `q` and `x`, and these variables.
    pub fn with(locals: &str) -> Self {
        Self { variables: variables(locals), ..Self::default() }
    }

    /// Elements are numbered from 1, and each is drawn below the last.
    pub fn element(mut self, tag: &str, attributes: &str, inside: &str) -> Self {
        let id = self.elements.len() + 1;
        self.elements.push(format!(
            "<{tag} localId=\"{id}\" {attributes}><position x=\"50\" y=\"{}\"/>{inside}</{tag}>\n",
            id * 40
        ));
        self
    }

    pub fn contact(self, sources: &str, variable: &str, attributes: &str) -> Self {
        self.element(
            "contact",
            attributes,
            &format!("{}<connectionPointOut/><variable>{variable}</variable>", socket(sources)),
        )
    }

    pub fn coil(self, sources: &str, variable: &str, attributes: &str) -> Self {
        self.element(
            "coil",
            attributes,
            &format!("{}<connectionPointOut/><variable>{variable}</variable>", socket(sources)),
        )
    }

    pub fn value(self, expression: &str) -> Self {
        self.element("inVariable", "", &format!("<connectionPointOut/><expression>{expression}</expression>"))
    }

    pub fn store(self, source: &str, variable: &str) -> Self {
        self.element("outVariable", "", &format!("{}<expression>{variable}</expression>", socket(source)))
    }

    pub fn block(self, kind: &str, instance: &str, inputs: &[(&str, &str)], outputs: &str) -> Self {
        let inputs: String = inputs
            .iter()
            .map(|(pin, sources)| format!(r#"<variable formalParameter="{pin}">{}</variable>"#, socket(sources)))
            .collect();
        let outputs: String =
            outputs.split_whitespace().map(|pin| format!(r#"<variable formalParameter="{pin}"/>"#)).collect();
        let instance = if instance.is_empty() { String::new() } else { format!(r#" instanceName="{instance}""#) };
        self.element(
            "block",
            &format!(r#"typeName="{kind}"{instance}"#),
            &format!("<inputVariables>{inputs}</inputVariables><outputVariables>{outputs}</outputVariables>"),
        )
    }

    /// A function block with the inputs `i` and `j` and the output `o`.
    pub fn unit(mut self, name: &str, body: &str) -> Self {
        let interface = format!(
            "<inputVars>{}</inputVars><outputVars>{}</outputVars>",
            variables("i:BOOL j:BOOL"),
            variables("o:BOOL")
        );
        self.units += &format!(
            r#"<pou name="{name}" pouType="functionBlock"><interface>{interface}</interface><body>{body}</body></pou>"#
        );
        self
    }

    pub fn reversed(mut self) -> Self {
        self.elements.reverse();
        self
    }

    pub fn xml(&self) -> String {
        format!(
            "<?xml version=\"1.0\"?>\n<project xmlns=\"http://www.plcopen.org/xml/tc6_0201\"><types><pous>{}<pou name=\"Main\" pouType=\"program\"><interface>\
             <inputVars>{}</inputVars><outputVars>{}</outputVars><localVars>{}</localVars></interface><body><LD>\n\
             <leftPowerRail localId=\"0\"><position x=\"0\" y=\"0\"/><connectionPointOut/></leftPowerRail>\n{}</LD></body></pou></pous></types></project>\n",
            self.units,
            variables("a:BOOL b:BOOL n:INT"),
            variables("p:BOOL q:BOOL x:INT"),
            self.variables,
            self.elements.concat()
        )
    }
}
