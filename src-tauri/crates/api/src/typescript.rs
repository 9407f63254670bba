//! Writes the method table and every type it uses as one TypeScript module.

use std::collections::BTreeMap;

use ts_rs::{Config, TS, TypeVisitor};

use crate::{Error, Event, Step};

#[derive(Default)]
pub(crate) struct Bindings {
    config: Config,
    methods: String,
    declarations: BTreeMap<String, String>,
}

impl Bindings {
    pub(crate) fn into_module(mut self) -> String {
        self.visit::<Error>();
        self.visit::<Event>();
        self.visit::<Step>();
        let declarations: String = self.declarations.into_values().collect();
        format!(
            "// Generated from the method table by `npm run generate`. Do not edit.\n\n\
             export interface Methods {{\n{}}}\n{declarations}",
            self.methods
        )
    }

    pub(crate) fn add_method<Params: TS + 'static, Reply: TS + 'static>(&mut self, name: &str, doc: &str) {
        self.visit::<Params>();
        self.visit::<Reply>();
        let (params, reply) = (Params::name(&self.config), Reply::name(&self.config));
        self.methods += &format!("  /**{doc} */\n  \"{name}\": {{ params: {params}; reply: {reply} }};\n");
    }
}

impl TypeVisitor for Bindings {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        T::visit_generics(self);
        // Only types that are declared by name have an output path.
        if T::output_path().is_none() || self.declarations.contains_key(&T::ident(&self.config)) {
            return;
        }
        let declaration = format!("\n{}export {}\n", T::docs().unwrap_or_default(), T::decl(&self.config));
        self.declarations.insert(T::ident(&self.config), declaration);
        T::visit_dependencies(self);
    }
}
