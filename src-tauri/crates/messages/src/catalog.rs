//! The catalogs, each parsed when its language is first used.

use std::sync::LazyLock;

use fluent_bundle::concurrent::FluentBundle;
use fluent_bundle::{FluentArgs, FluentResource};

type Catalog = FluentBundle<FluentResource>;

static ENGLISH: LazyLock<Catalog> =
    LazyLock::new(|| parse(Language::English, include_str!(concat!(env!("OUT_DIR"), "/en.ftl"))));
static CHINESE: LazyLock<Catalog> = LazyLock::new(|| {
    parse(Language::SimplifiedChinese, include_str!(concat!(env!("OUT_DIR"), "/zh-CN.ftl")))
});

/// A language that Plugyard speaks.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Language {
    English,
    SimplifiedChinese,
}

impl Language {
    /// For a tag such as `en-GB`, or a POSIX locale such as `zh_CN.UTF-8`.
    pub fn of_locale(locale: &str) -> Self {
        match locale.split(['-', '_', '.', ':']).next() {
            Some("zh") => Self::SimplifiedChinese,
            _ => Self::English,
        }
    }

    pub fn of_system() -> Self {
        Self::of_locale(&sys_locale::get_locale().unwrap_or_default())
    }

    /// The BCP 47 tag, which also names the language's folder in `locales/`.
    pub fn tag(self) -> &'static str {
        match self {
            Self::English => "en",
            Self::SimplifiedChinese => "zh-CN",
        }
    }
}

fn parse(language: Language, text: &str) -> Catalog {
    let mut catalog = Catalog::new_concurrent(language.tag().parse().into_iter().collect());
    // Isolation marks are invisible characters, which would end up in terminals and in copied commands.
    catalog.set_use_isolating(false);
    catalog
        .add_resource_overriding(FluentResource::try_new(text.to_owned()).unwrap_or_else(|(valid, _)| valid));
    catalog
}

/// `None` if the catalog lacks the message, or needs an argument that is not given.
pub fn format(language: Language, id: &str, args: &FluentArgs) -> Option<String> {
    let catalog = match language {
        Language::English => &ENGLISH,
        Language::SimplifiedChinese => &CHINESE,
    };

    let mut errors = Vec::new();
    let text = catalog.format_pattern(catalog.get_message(id)?.value()?, Some(args), &mut errors);
    errors.is_empty().then(|| text.into_owned())
}
