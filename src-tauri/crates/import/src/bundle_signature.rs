//! The PKCS#7 signature at the end of an MCPB bundle.
//!
//! No certificate authority is asked. As with minisign, a valid signature proves only the key, and the user
//! decides whether to trust that.

use cms::cert::CertificateChoices;
use cms::content_info::ContentInfo;
use cms::signed_data::{SignedData, SignerInfo};
use p256::ecdsa::signature::hazmat::PrehashVerifier;
use plugyard_manifest::{PublicKey, SignatureError, SignatureState, Signer, sha256};
use rsa::Pkcs1v15Sign;
use rsa::pkcs8::DecodePublicKey;
use sha2::{Digest, Sha256};
use x509_cert::Certificate;
use x509_cert::der::oid::db::{rfc5911, rfc5912};
use x509_cert::der::{self, Any, Decode, Encode, Tag, Tagged};

const START: &[u8] = b"MCPB_SIG_V1";
const END: &[u8] = b"MCPB_SIG_END";

pub struct SignedBundle<'a> {
    /// All that the signature covers, and so all that may be unpacked.
    pub zip: &'a [u8],
    /// The length of the signature's block, which a zip may have declared as its comment.
    pub block_length: usize,
    pub signer: Signer,
    /// The name in the certificate, which anybody can choose.
    pub subject: String,
}

/// `None` for an archive without a signature.
pub fn verify_bundle<'a>(
    bytes: &'a [u8],
    trusted: &[PublicKey],
) -> Result<Option<SignedBundle<'a>>, SignatureError> {
    let last =
        |marker: &[u8], within: &[u8]| within.windows(marker.len()).rposition(|window| window == marker);
    // A signature is small, and what follows the zip's own end is no file of it.
    let tail = bytes.len().saturating_sub(128 * 1024);
    let zip_end = last(b"PK\x05\x06", &bytes[tail..]).map_or(tail, |position| tail + position);
    let Some(start) = last(START, &bytes[zip_end..]).map(|position| zip_end + position) else {
        return Ok(None);
    };
    let (zip, block) = bytes.split_at(start);
    let signature = block[START.len()..].split_first_chunk::<4>().and_then(|(length, rest)| {
        let (signature, end) = rest.split_at_checked(u32::from_le_bytes(*length) as usize)?;
        (end == END).then_some(signature)
    });
    let signature = signature.ok_or(SignatureError::MalformedBundleSignature)?;
    let certificate = signing_certificate(zip, signature)?;
    let key = PublicKey::of_certificate(&sha256(certificate.to_der().map_err(damaged)?));
    let state = if trusted.contains(&key) { SignatureState::Trusted } else { SignatureState::UnknownKey };
    let subject = certificate.tbs_certificate().subject().to_string();
    Ok(Some(SignedBundle {
        zip,
        block_length: block.len(),
        signer: Signer { state, key: Some(key) },
        subject,
    }))
}

fn damaged(_: der::Error) -> SignatureError {
    SignatureError::MalformedBundleSignature
}

fn signing_certificate(content: &[u8], signature: &[u8]) -> Result<Certificate, SignatureError> {
    let envelope = ContentInfo::from_der(signature).map_err(damaged)?;
    let signed: SignedData = envelope.content.decode_as().map_err(damaged)?;
    let [signer] = signed.signer_infos.0.as_slice() else {
        return Err(SignatureError::MalformedBundleSignature);
    };
    if signer.digest_alg.oid != rfc5912::ID_SHA_256 {
        return Err(SignatureError::UnknownAlgorithm);
    }
    let mut digest = Sha256::digest(content);
    if let Some(attributes) = &signer.signed_attrs {
        let stated = attributes.iter().find(|attribute| attribute.oid == rfc5911::ID_MESSAGE_DIGEST);
        if stated.and_then(|attribute| attribute.values.get(0)).map(Any::value) != Some(&digest[..]) {
            return Err(SignatureError::Mismatch);
        }
        let written = attributes_as_written(&envelope.content);
        digest = Sha256::digest(written.ok_or(SignatureError::MalformedBundleSignature)?);
    }
    let mut refusal = SignatureError::UnknownAlgorithm;
    for choice in signed.certificates.iter().flat_map(|set| set.0.iter()) {
        let CertificateChoices::Certificate(certificate) = choice else { continue };
        match verifies(certificate, signer, &digest).map_err(damaged)? {
            Some(true) => return Ok(certificate.clone()),
            Some(false) => refusal = SignatureError::Mismatch,
            None => {}
        }
    }
    Err(refusal)
}

/// The official tool signs its attributes unsorted, and decoding them would sort them.
fn attributes_as_written(signed_data: &Any) -> Option<Vec<u8>> {
    let parts = |whole: &Any| Any::new(Tag::Sequence, whole.value()).ok()?.decode_as::<Vec<Any>>().ok();
    let signers = parts(signed_data)?.pop()?;
    let signer = parts(&signers)?.pop()?;
    let attributes = parts(&signer)?.into_iter().nth(3).filter(|part| part.tag().is_context_specific())?;
    Any::new(Tag::Set, attributes.value()).ok()?.to_der().ok()
}

/// `None` for a kind of key that is not known.
fn verifies(certificate: &Certificate, signer: &SignerInfo, digest: &[u8]) -> der::Result<Option<bool>> {
    let key = certificate.tbs_certificate().subject_public_key_info().to_der()?;
    let signature = signer.signature.as_bytes();
    if let Ok(key) = rsa::PublicKey::from_public_key_der(&key) {
        return Ok(Some(key.verify(Pkcs1v15Sign::new::<Sha256>(), digest, signature).is_ok()));
    }
    Ok(p256::ecdsa::VerifyingKey::from_public_key_der(&key).ok().map(|key| {
        p256::ecdsa::Signature::from_der(signature)
            .is_ok_and(|signature| key.verify_prehash(digest, &signature).is_ok())
    }))
}
