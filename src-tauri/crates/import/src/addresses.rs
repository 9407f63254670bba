//! The hosts that an entry's server connects to, and the ports on which it listens.

use plugyard_manifest::{Permission, escape, template};
use url::Url;

use crate::draft::Draft;
use crate::{pattern, secrets};

/// The usual port of a service, by how a URL's scheme, or a word of a variable's name, begins.
const DEFAULT_PORTS: [(&str, u16); 14] = [
    ("postgres", 5432),
    ("pg", 5432),
    ("mysql", 3306),
    ("mariadb", 3306),
    ("mssql", 1433),
    ("sqlserver", 1433),
    ("oracle", 1521),
    ("redis", 6379),
    ("valkey", 6379),
    ("mongo", 27017),
    ("amqp", 5672),
    ("rabbitmq", 5672),
    ("neo4j", 7687),
    ("bolt", 7687),
];
const HOST_WORDS: [&str; 5] = ["HOST", "HOSTNAME", "SERVER", "ADDR", "ADDRESS"];
const ACCOUNT_WORDS: [&str; 6] = ["USER", "USERNAME", "PASSWORD", "PASS", "DATABASE", "DB"];
/// Before `PORT`, these say that the port is the server's own.
const LISTENING_WORDS: [&str; 9] =
    ["LISTEN", "BIND", "CALLBACK", "REDIRECT", "OAUTH", "AUTH", "WS", "WEBSOCKET", "DASHBOARD"];

/// A variable or a flag, such as `MYSQL_HOST` or `--db-port`, with its value as a template.
struct Named {
    /// The words of its name before the last.
    subject: Vec<String>,
    last: String,
    value: String,
}

impl Named {
    fn new(name: &str, value: &str) -> Option<Self> {
        // PostgreSQL's variables have no `_` between their words.
        let mut subject = secrets::words(&pattern!("^PG([A-Z]+)$").replace(name, "PG_$1"));
        Some(Self { last: subject.pop()?, subject, value: value.to_owned() })
    }

    fn usual_port(&self) -> Option<u16> {
        self.subject.iter().find_map(|word| usual_port(&word.to_lowercase()))
    }

    fn says_listening(&self) -> bool {
        self.subject.iter().any(|word| LISTENING_WORDS.contains(&word.as_str()))
    }
}

impl Draft<'_> {
    /// `values` are the server's arguments, variables and secrets, any of which may be a URL.
    pub(crate) fn propose_addresses(&mut self, values: &[String]) {
        let named = self.named_values();
        let callbacks: Vec<_> =
            named.iter().filter_map(|named| Some((&named.value, callback_port(named)?))).collect();
        let urls = values.iter().filter(|value| callbacks.iter().all(|(callback, _)| callback != value));
        let mut wanted: Vec<_> = urls.filter_map(|value| url_permission(value)).collect();
        wanted.extend(callbacks.iter().map(|(_, port)| Permission::Listen(port.to_string())));
        wanted.extend(named.iter().filter_map(|one| address_permission(one, &named, &self.manifest.name)));
        for permission in wanted {
            let is_shown = |(name, _)| self.manifest.setting(name).is_some_and(|setting| !setting.secret);
            // The port of its own URL is reached without a permission.
            if matches!(permission, Permission::Listen(_)) && self.manifest.server.url.is_some() {
                continue;
            } else if template::literal(permission.target()).is_some() {
                self.propose(permission);
            } else if template::variables(permission.target()).all(is_shown) {
                self.manifest.permissions.push(permission);
            }
        }
    }

    fn named_values(&self) -> Vec<Named> {
        let server = &self.manifest.server;
        let args = &server.args[self.first_own_argument()..];
        let flags =
            args.iter().enumerate().filter(|(_, word)| word.starts_with("--")).filter_map(|(index, word)| {
                word.split_once('=').or_else(|| Some((word.as_str(), args.get(index + 1)?.as_str())))
            });
        let variables = server.env.iter().map(|(name, value)| (name.as_str(), value.as_str()));
        let mut named: Vec<_> =
            flags.chain(variables).filter_map(|(name, value)| Named::new(name, value)).collect();
        // A registry's listing declares its variables as settings.
        let declared = self.manifest.config.iter().filter(|setting| !server.env.contains_key(&setting.name));
        let is_used = |name: &str| named.iter().any(|named| template::uses(&named.value, name));
        let declared: Vec<_> = declared
            .filter(|setting| !is_used(&setting.name) && (setting.required || !setting.default.is_empty()))
            .filter_map(|setting| {
                let asked = || format!("${{{}}}", setting.name);
                Named::new(&setting.name, &setting.default.first().map_or_else(asked, |given| escape(given)))
            })
            .collect();
        named.extend(declared);
        named
    }
}

pub fn is_address(text: &str) -> bool {
    pattern!(r"^(?:https?|wss?)://\S+$").is_match(text)
}

fn usual_port(word: &str) -> Option<u16> {
    DEFAULT_PORTS.iter().find(|(start, _)| word.starts_with(start)).map(|(_, port)| *port)
}

/// The permission for a URL names the host and port alone, never the credentials.
fn url_permission(value: &str) -> Option<Permission> {
    let url = Url::parse(value.trim_start_matches("jdbc:")).ok().filter(|_| value.contains("://"))?;
    let host = url.host_str().filter(|host| !secrets::is_placeholder(host) && !host.contains('$'))?;
    Some(Permission::Network(match url.port().or(usual_port(url.scheme())) {
        Some(port) => format!("{host}:{port}"),
        None => host.to_owned(),
    }))
}

/// The port in a variable such as `OAUTH_REDIRECT_URI=http://localhost:3000/callback`.
fn callback_port(named: &Named) -> Option<u16> {
    let is_callback = |word: &String| ["REDIRECT", "CALLBACK"].contains(&word.as_str());
    let url = Url::parse(&named.value).ok().filter(plugyard_manifest::is_loopback)?;
    url.port().filter(|_| named.subject.iter().chain([&named.last]).any(is_callback))
}

/// What a host or a port stands for, together with the other values of the same subject.
fn address_permission(one: &Named, all: &[Named], plugin: &str) -> Option<Permission> {
    let sibling = |words: &[&str]| {
        let mut same_subject = all.iter().filter(|other| other.subject == one.subject);
        same_subject.find(|other| words.contains(&other.last.as_str()))
    };
    let is_asked = |value: &str| template::whole_variable(value).is_some();
    let host = sibling(&HOST_WORDS).map(|host| host.value.as_str());
    let port = sibling(&["PORT"]).map(|port| port.value.as_str());
    let port = port.filter(|port| is_asked(port) || port.parse::<u16>().is_ok_and(|port| port > 0));
    let is_database_port = DEFAULT_PORTS.iter().any(|(_, usual)| port == Some(&usual.to_string()));
    let is_service = one.usual_port().is_some() || is_database_port || sibling(&ACCOUNT_WORDS).is_some();
    let is_own = one.says_listening() || (!is_service && one.subject.iter().all(|word| word == "MCP"));
    let is_here = host.is_none_or(|host| ["localhost", "127.0.0.1", "0.0.0.0"].contains(&host));

    let leads = if host.is_some() { HOST_WORDS.contains(&one.last.as_str()) } else { one.last == "PORT" };
    if !leads {
        return None;
    }
    if host == Some("0.0.0.0") || (is_here && is_own) {
        return Some(Permission::Listen(port?.to_owned()));
    }
    let is_host = |host: &&str| {
        // `SERVER` and `ADDRESS` also name other things, which have no dot.
        let is_plain = one.last.starts_with("HOST") || is_service || port.is_some();
        (is_asked(host) && is_plain)
            || (pattern!(r"^[\w.-]+(?::\d+)?$").is_match(host) && (is_plain || host.contains(['.', ':'])))
    };
    let host = host.or(is_service.then_some("localhost")).filter(is_host)?;
    let usual = one.usual_port().or_else(|| plugin.split('-').find_map(usual_port).filter(|_| is_service));
    Some(Permission::Network(match port.map(str::to_owned).or(usual.map(|port| port.to_string())) {
        Some(port) if !host.contains(':') => format!("{host}:{port}"),
        _ => host.to_owned(),
    }))
}
