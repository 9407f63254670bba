//! Tells from the name of a setting, variable or flag whether its value is a secret.

const CREDENTIAL_WORDS: &str =
    "KEY MNEMONIC BASICAUTH PASS PWD PAT AUTH AUTHORIZATION COOKIE DSN BEARER JWT SIG CREDENTIAL CREDENTIALS";
const CREDENTIAL_ENDINGS: &str =
    "TOKEN SECRET PASSWORD PASSWD PASSPHRASE APIKEY ACCESSKEY SECRETKEY PRIVATEKEY MASTERKEY AUTHKEY";
/// A name that ends in one of these, such as `TOKEN_URL`, stands for a fact about a credential.
const ABOUT_WORDS: &str = "PATH FILE DIR URL URI ENDPOINT HOST PORT MODE TYPE METHOD NAME USER USERNAME LIMIT \
                           BUDGET ENABLED DISABLED SCOPE SCOPES TTL TIMEOUT PREFIX PROVIDER";
const DATABASES: &str = "DATABASE DB POSTGRES MYSQL MONGO REDIS";

/// The words of `apiKey`, `--api-key` or `API_KEY`, in upper case.
pub fn name_words(name: &str) -> Vec<String> {
    let mut parted = String::new();
    for character in name.chars() {
        if character.is_ascii_uppercase() && parted.ends_with(|last: char| last.is_ascii_lowercase()) {
            parted.push('_');
        }
        parted.push(character);
    }
    let upper = parted.to_uppercase();
    let words = upper.split(|character: char| !character.is_ascii_alphanumeric());
    words.filter(|word| !word.is_empty()).map(str::to_owned).collect()
}

/// Whether the whole value is a password, a token or an API key.
pub fn names_a_credential(name: &str) -> bool {
    let words = name_words(name);
    let is_in = |list: &str, word: &str| list.split(' ').any(|listed| listed == word);
    let is_credential = |word: &String| {
        let word = word.trim_end_matches(|last: char| last.is_ascii_digit());
        is_in(CREDENTIAL_WORDS, word) || CREDENTIAL_ENDINGS.split(' ').any(|ending| word.ends_with(ending))
    };
    words.iter().any(is_credential)
        && words.last().is_some_and(|last| !is_in(ABOUT_WORDS, last))
        && !is_in("NO MAX SORT", &words[0])
}

/// A database's address is likely to hold a password.
fn names_a_connection(name: &str) -> bool {
    let name = name_words(name).join("_");
    let subject = name.strip_suffix("_URL").or(name.strip_suffix("_URI")).unwrap_or_default();
    name.ends_with("CONNECTION_STRING") || DATABASES.split(' ').any(|database| subject.ends_with(database))
}

/// The one rule for whether a setting or a variable is a secret, where only its name is known.
pub fn names_a_secret(name: &str) -> bool {
    // `PWD` by itself is the shell's working folder.
    name != "PWD" && (names_a_credential(name) || names_a_connection(name))
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_name_alone_tells_a_secret() {
        let secrets =
            "DB_PWD SSH_PASSPHRASE SESSION_COOKIE API_JWT BEARER apiKey AWS_SECRETKEY TOKEN2 DATABASE_URL";
        for name in secrets.split(' ') {
            assert!(crate::Setting::implied(name, true).secret, "{name}");
        }
        for name in "AUTHOR MAX_TOKENS TOKENIZER AUTH_MODE KEY_FILE PWD PATH".split(' ') {
            assert!(!crate::Setting::implied(name, true).secret, "{name}");
        }
    }
}
