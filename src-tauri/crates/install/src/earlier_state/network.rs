//! The hosts that an adopted server evidently needs. Any other is asked about at its first connection.

use std::collections::BTreeSet;

use plugyard_api::Offer;
use plugyard_manifest::{ANY_LOCAL_PORT, Code, Permission, Plan, host_of};
use url::Url;

use super::Search;
use super::home::telling_words;
use crate::packages::SourceFiles;

/// Code that names more hosts has its libraries bundled in, and most of those hosts are not its own.
const MAX_HOSTS: usize = 12;
/// Words in the name of a server that drives a browser. It is sent to any page, and to the user's own on localhost.
const BROWSERS: [&str; 7] =
    ["playwright", "puppeteer", "selenium", "browser", "chrome", "chromium", "firefox"];
/// Words in the name of a server that reads whatever page it is given.
const PAGE_READERS: [&str; 7] = ["fetch", "fetcher", "crawl", "crawler", "scrape", "scraper", "markitdown"];
const KUBECONFIG: &str = ".kube/config";

impl Search<'_> {
    pub(super) fn find_hosts(&self, plan: &Plan, code: &SourceFiles, offers: &[Offer]) -> Vec<Permission> {
        let name = if let Code::Package(package) = &plan.code { &package.name } else { &plan.manifest.name };
        let words = telling_words(name);
        let is_one_of = |kinds: &[&str]| kinds.iter().any(|kind| words.contains(*kind));
        let hosts = match (is_one_of(&BROWSERS), is_one_of(&PAGE_READERS)) {
            (false, true) if !plan.manifest.server.args.iter().any(|word| allows_local_pages(word)) => {
                vec!["*".to_owned()]
            }
            (true, _) | (false, true) => vec!["*".to_owned(), ANY_LOCAL_PORT.to_owned()],
            (false, false) => few(code.values().flat_map(|text| services_in(text, &words))),
        };
        // The clusters' hosts are of no use without the credentials in the kubeconfig, which the user must tick.
        let wants_clusters = offers.iter().any(|offer| offer.id == format!("~/{KUBECONFIG}"));
        let kubeconfig = wants_clusters
            .then(|| fs_err::read_to_string(self.confinement.paths.user_home.join(KUBECONFIG)).ok());
        let clusters = few(clusters_in(&kubeconfig.flatten().unwrap_or_default()));
        let clusters = clusters.into_iter().map(Permission::PrivateNetwork);
        hosts.into_iter().map(Permission::Network).chain(clusters).collect()
    }
}

/// Whether `argument` is a switch such as `--allow-private-ips`, by which the user has asked for local pages.
fn allows_local_pages(argument: &str) -> bool {
    let subject = argument.strip_prefix("--allow-").filter(|subject| !subject.contains('='));
    subject.is_some_and(|subject| {
        ["localhost", "loopback", "private-ip", "private-network", "local-network"]
            .iter()
            .any(|start| subject.starts_with(start))
    })
}

/// The distinct `hosts`, or none if they are more than `MAX_HOSTS`.
fn few(hosts: impl IntoIterator<Item = String>) -> Vec<String> {
    let hosts: BTreeSet<_> = hosts.into_iter().collect();
    if hosts.len() > MAX_HOSTS { Vec::new() } else { hosts.into_iter().collect() }
}

/// The hosts of the string literals that are an API's address, or are named like the server.
fn services_in<'a>(text: &'a str, own_words: &'a BTreeSet<String>) -> impl Iterator<Item = String> {
    let is_literal = move |(start, _): &(usize, &str)| text[..*start].ends_with(['"', '\'', '`']);
    text.match_indices("https://").filter(is_literal).filter_map(move |(start, _)| {
        let literal = text[start..].split(['"', '\'', '`', ' ', '\n', '$', '{']).next()?;
        let url = Url::parse(literal).ok().filter(|url| url.username().is_empty() && url.port().is_none())?;
        let labels: Vec<_> = url.domain()?.split('.').collect();
        let (first, owner) = (labels[0], *labels.iter().nth_back(1)?);
        let is_for_people = ["docs", "developer", "developers", "help", "support"].contains(&first);
        let is_made_up = labels.iter().any(|label| {
            label.is_empty()
                || label.starts_with("your")
                || ["example", "test", "local", "localhost"].contains(label)
        });
        let is_api = labels.iter().any(|label| ["api", "googleapis"].contains(label))
            || url.path_segments()?.next().is_some_and(|part| ["api", "graphql"].contains(&part));
        let is_irrelevant = is_for_people || is_made_up || owner == "modelcontextprotocol";
        ((is_api || own_words.contains(owner)) && !is_irrelevant).then(|| labels.join("."))
    })
}

fn clusters_in(kubeconfig: &str) -> Vec<String> {
    let words = kubeconfig.split(|character: char| character.is_whitespace() || "\"',{}".contains(character));
    let words: Vec<_> = words.filter(|word| !word.is_empty() && *word != ":").collect();
    let addresses = words.windows(2).filter(|pair| pair[0].trim_end_matches(':') == "server");
    addresses.filter_map(|pair| Some(host_of(&Url::parse(pair[1]).ok().filter(Url::has_host)?))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_services_own_addresses_count() {
        let code = r#"
            // See https://api.commented.org
            fetch(`https://api.weather.gov/points/${at}`); get("https://slack.com/api/chat"); open('https://arxiv.org/abs')
            links = ["https://json-schema.org/draft", "https://docs.arxiv.org", "https://api.example.com", "https://${host}/api"]"#;
        let words = BTreeSet::from(["arxiv".to_owned()]);
        assert_eq!(few(services_in(code, &words)), ["api.weather.gov", "arxiv.org", "slack.com"]);
    }

    #[test]
    fn clusters_are_read_from_yaml_and_json() {
        let text = "- cluster:\n    server: https://10.0.0.1:6443\n{\"server\": \"https://k8s.corp\", \"token\": \"x\"}";
        assert_eq!(few(clusters_in(text)), ["10.0.0.1:6443", "k8s.corp"]);
    }
}
