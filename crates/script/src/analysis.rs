//! Reads a script's syntax tree: which names are global, what it requires, which of its functions
//! assign to a local outside themselves, and where it names the API.

use std::collections::BTreeMap;

use full_moon::{
    ast::{
        self, Ast, Call, Expression, FunctionArgs, Index, Parameter, Prefix, Suffix, Var,
        luau::{ConstAssignment, ConstFunction},
    },
    node::Node,
    tokenizer::{TokenReference, TokenType},
    visitors::Visitor,
};

use crate::rewrite::extent;

/// A name or a string in the source.
#[derive(Clone, Debug)]
pub(crate) struct Word {
    pub name: String,
    pub line: usize,
    pub column: usize,
}

impl Word {
    fn of(token: &TokenReference) -> Self {
        let (at, mut column) = (token.token().start_position(), 0);
        let name = match token.token_type() {
            TokenType::StringLiteral { literal, .. } => {
                column = 1;
                literal.to_string()
            }
            _ => token.token().to_string(),
        };
        Self { name, line: at.line(), column: column + at.character() }
    }
}

/// One link of a chain such as `game.place("a").position`.
pub(crate) enum Link {
    Field(Word),
    /// With each argument that is a plain string, and the same of the fields of its tables.
    Call {
        method: Option<Word>,
        args: Vec<Option<Word>>,
        fields: Vec<(String, Word)>,
    },
    Other,
}

#[derive(Default)]
pub(crate) struct Analysis {
    /// Each with the global that it starts from, if it does.
    pub chains: Vec<(Option<Word>, Vec<Link>)>,
    pub assigned_globals: Vec<Word>,
    /// By the line on which a function begins: a local outside it that it assigns to.
    pub outer_writes: BTreeMap<usize, Word>,
    /// The bytes of its longest function.
    pub longest_function: usize,
    /// The names in each open scope, and how many functions were open there.
    scopes: Vec<(Vec<String>, usize)>,
    /// The lines on which each open function may be said to begin.
    functions: Vec<[usize; 2]>,
    next_function: [usize; 2],
    is_a_method: bool,
    /// For each open block, whether it has a scope of its own. That of `repeat` has not.
    blocks: Vec<bool>,
    is_in_repeat: bool,
}

impl Analysis {
    pub fn of(ast: &Ast) -> Self {
        let mut analysis = Self::default();
        analysis.visit_ast(ast);
        analysis
    }

    fn open<'a>(&mut self, names: impl IntoIterator<Item = &'a TokenReference>) {
        self.scopes.push((Vec::new(), self.functions.len()));
        self.declare(names);
    }

    fn declare<'a>(&mut self, names: impl IntoIterator<Item = &'a TokenReference>) {
        if let Some((known, _)) = self.scopes.last_mut() {
            known.extend(names.into_iter().map(|it| Word::of(it).name));
        }
    }

    /// How many functions were open where it was declared. None for a global.
    fn depth_of(&self, name: &str) -> Option<usize> {
        let scope = self.scopes.iter().rev().find(|(names, _)| names.iter().any(|it| it == name));
        scope.map(|(_, depth)| *depth)
    }

    fn assign(&mut self, name: &TokenReference) {
        let word = Word::of(name);
        let Some(depth) = self.depth_of(&word.name) else {
            return self.assigned_globals.push(word);
        };
        for &line in self.functions[depth..].iter().flatten() {
            self.outer_writes.entry(line).or_insert_with(|| word.clone());
        }
    }

    fn assign_to(&mut self, target: &Var) {
        if let Var::Name(name) = target {
            self.assign(name);
        }
    }

    fn begin_function(&mut self, node: &impl Node, keyword: &TokenReference) {
        let first = node.start_position().map_or(0, |it| it.line());
        self.next_function = [first, Word::of(keyword).line];
    }

    fn read<'a>(&mut self, first: Option<&TokenReference>, rest: impl Iterator<Item = &'a Suffix>) {
        let global = first.map(Word::of).filter(|it| self.depth_of(&it.name).is_none());
        self.chains.push((global, rest.map(link).collect()));
    }
}

fn name_in(prefix: &Prefix) -> Option<&TokenReference> {
    if let Prefix::Name(name) = prefix { Some(name) } else { None }
}

fn string_in(expression: &Expression) -> Option<Word> {
    let word = if let Expression::String(it) = expression { Some(Word::of(it)) } else { None };
    word.filter(|it| !it.name.contains('\\'))
}

fn link(suffix: &Suffix) -> Link {
    let (method, args) = match suffix {
        Suffix::Index(Index::Dot { name, .. }) => return Link::Field(Word::of(name)),
        Suffix::Call(Call::AnonymousCall(args)) => (None, &**args),
        Suffix::Call(Call::MethodCall(call)) => (Some(Word::of(call.name())), call.args()),
        _ => return Link::Other,
    };
    let (args, tables): (_, Vec<&ast::TableConstructor>) = match args {
        FunctionArgs::Parentheses { arguments, .. } => {
            let tables = arguments.iter().filter_map(|it| match it {
                Expression::TableConstructor(table) => Some(&**table),
                _ => None,
            });
            (arguments.iter().map(string_in).collect(), tables.collect())
        }
        FunctionArgs::String(it) => (vec![Some(Word::of(it))], Vec::new()),
        FunctionArgs::TableConstructor(table) => (Vec::new(), vec![table]),
        _ => return Link::Other,
    };
    let fields = tables.into_iter().flat_map(|it| it.fields()).filter_map(|field| match field {
        ast::Field::NameKey { key, value, .. } => Some((Word::of(key).name, string_in(value)?)),
        _ => None,
    });
    Link::Call { method, args, fields: fields.collect() }
}

impl Visitor for Analysis {
    fn visit_block(&mut self, _: &ast::Block) {
        let has_scope = !std::mem::take(&mut self.is_in_repeat);
        self.blocks.push(has_scope);
        if has_scope {
            self.open([]);
        }
    }

    fn visit_block_end(&mut self, _: &ast::Block) {
        if self.blocks.pop() == Some(true) {
            self.scopes.pop();
        }
    }

    fn visit_repeat(&mut self, _: &ast::Repeat) {
        self.open([]);
        self.is_in_repeat = true;
    }

    fn visit_repeat_end(&mut self, _: &ast::Repeat) {
        self.scopes.pop();
    }

    fn visit_numeric_for(&mut self, node: &ast::NumericFor) {
        self.open([node.index_variable()]);
    }

    fn visit_numeric_for_end(&mut self, _: &ast::NumericFor) {
        self.scopes.pop();
    }

    fn visit_generic_for(&mut self, node: &ast::GenericFor) {
        self.open(node.names());
    }

    fn visit_generic_for_end(&mut self, _: &ast::GenericFor) {
        self.scopes.pop();
    }

    fn visit_local_assignment_end(&mut self, node: &ast::LocalAssignment) {
        self.declare(node.names());
    }

    fn visit_const_assignment_end(&mut self, node: &ConstAssignment) {
        self.declare(node.names());
    }

    fn visit_local_function(&mut self, node: &ast::LocalFunction) {
        self.declare([node.name()]);
        self.begin_function(node, node.function_token());
    }

    fn visit_const_function(&mut self, node: &ConstFunction) {
        self.declare([node.name()]);
        self.begin_function(node, node.function_token());
    }

    fn visit_anonymous_function(&mut self, node: &ast::AnonymousFunction) {
        self.begin_function(node, node.function_token());
    }

    fn visit_function_declaration(&mut self, node: &ast::FunctionDeclaration) {
        let (names, method) = (node.name().names(), node.name().method_name());
        match names.iter().next() {
            Some(name) if names.len() == 1 && method.is_none() => self.assign(name),
            first => self.read(first, [].into_iter()),
        }
        self.begin_function(node, node.function_token());
        self.is_a_method = method.is_some();
    }

    fn visit_function_body(&mut self, node: &ast::FunctionBody) {
        self.longest_function = self.longest_function.max(extent(node).len());
        self.functions.push(self.next_function);
        let own = std::mem::take(&mut self.is_a_method).then(|| "self".to_owned());
        self.scopes.push((own.into_iter().collect(), self.functions.len()));
        self.declare(node.parameters().iter().filter_map(|it| match it {
            Parameter::Name(name) => Some(name),
            _ => None,
        }));
    }

    fn visit_function_body_end(&mut self, _: &ast::FunctionBody) {
        self.scopes.pop();
        self.functions.pop();
    }

    fn visit_assignment(&mut self, node: &ast::Assignment) {
        node.variables().iter().for_each(|it| self.assign_to(it));
    }

    fn visit_compound_assignment(&mut self, node: &ast::CompoundAssignment) {
        self.assign_to(node.lhs());
    }

    fn visit_var(&mut self, node: &Var) {
        match node {
            Var::Name(name) => self.read(Some(name), [].into_iter()),
            Var::Expression(it) => self.read(name_in(it.prefix()), it.suffixes()),
            _ => {}
        }
    }

    fn visit_function_call(&mut self, node: &ast::FunctionCall) {
        self.read(name_in(node.prefix()), node.suffixes());
    }
}
