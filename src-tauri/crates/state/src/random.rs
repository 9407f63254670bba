/// 256 unguessable bits, in hex.
pub fn token() -> String {
    let mut bytes = [0; 32];
    getrandom::fill(&mut bytes).expect("every supported system has a source of randomness");
    hex::encode(bytes)
}
