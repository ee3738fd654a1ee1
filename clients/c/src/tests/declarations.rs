//! Reads a header that cbindgen wrote. It knows no more of C than that needs.

use std::mem;

#[derive(Default)]
pub struct Header {
    pub constants: Vec<Constant>,
    pub structs: Vec<Struct>,
    pub functions: Vec<Function>,
}

pub struct Constant {
    pub doc: String,
    pub name: String,
    pub value: u32,
}

pub struct Struct {
    pub doc: String,
    pub name: String,
    pub fields: Vec<Declaration>,
}

pub struct Function {
    /// Its name, and the type that it returns.
    pub head: Declaration,
    pub parameters: Vec<Declaration>,
}

#[derive(Debug)]
pub struct Declaration {
    pub doc: String,
    /// Such as `const char *` or `float[4]`.
    pub c_type: String,
    pub name: String,
}

/// A comment makes no difference to a program.
impl PartialEq for Declaration {
    fn eq(&self, other: &Self) -> bool {
        (&self.c_type, &self.name) == (&other.c_type, &other.name)
    }
}

impl Declaration {
    fn parse(text: &str, doc: String) -> Self {
        let (text, length) = text.split_at(text.find('[').unwrap_or(text.len()));
        let (c_type, name) = text.split_at(text.rfind([' ', '*']).unwrap() + 1);
        Self { doc, c_type: c_type.trim().to_owned() + length, name: name.to_owned() }
    }
}

impl Struct {
    pub fn is_growable(&self) -> bool {
        self.fields[0].name == "size"
    }
}

impl Header {
    pub fn parse(text: &str) -> Self {
        let (mut header, mut comment) = (Self::default(), Vec::new());
        let mut open: Option<Struct> = None;
        let mut lines = text.lines().map(str::trim);
        while let Some(line) = lines.next() {
            if let Some(words) = line.strip_prefix("//") {
                comment.push(words.trim());
                continue;
            }
            let doc = mem::take(&mut comment).join("\n");
            if let Some(it) = &mut open {
                let line = line.trim_end_matches(';');
                if let Some(name) = line.strip_prefix("} ") {
                    it.name = name.to_owned();
                    header.structs.extend(open.take());
                } else {
                    it.fields.push(Declaration::parse(line, doc));
                }
            } else if line == "typedef struct {" {
                open = Some(Struct { doc, name: String::new(), fields: Vec::new() });
            } else if let ["#define", name, value] = line.split(' ').collect::<Vec<_>>()[..] {
                let (name, value) = (name.to_owned(), value.parse().unwrap());
                header.constants.push(Constant { doc, name, value });
            } else if let Some((head, list)) = line.split_once('(') {
                let mut list = list.to_owned();
                while !list.ends_with(");") {
                    list += lines.next().unwrap();
                }
                let list = list.trim_end_matches(");").split(',').filter(|&it| it != "void");
                let parameters = list.map(|it| Declaration::parse(it, String::new())).collect();
                header.functions.push(Function { head: Declaration::parse(head, doc), parameters });
            }
        }
        header
    }

    pub fn find_struct(&self, name: &str) -> Option<&Struct> {
        self.structs.iter().find(|it| it.name == name)
    }
}
