//! What a sandbox's owner can learn of the files and ports that its program was refused.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Instant;

use crate::file_view::FileView;
use crate::verdict::Intent;
use crate::{Refusal, lock};

const REFUSALS_KEPT: usize = 64;

#[derive(Clone)]
pub struct Observer(Arc<Observed>);

struct Observed {
    view: FileView,
    /// The program's own home folder, where no file operation is seen as it happens.
    unwatched_home: Option<PathBuf>,
    refusals: Mutex<VecDeque<(Instant, Refusal)>>,
    has_written_privately: AtomicBool,
}

impl Observer {
    pub(crate) fn new(view: FileView, unwatched_home: Option<PathBuf>) -> Self {
        let has_written_privately = AtomicBool::new(unwatched_home.is_some());
        Self(Arc::new(Observed { view, unwatched_home, refusals: Mutex::default(), has_written_privately }))
    }

    #[cfg(target_os = "linux")]
    pub(crate) fn view(&self) -> &FileView {
        &self.0.view
    }

    #[cfg(target_os = "linux")]
    pub(crate) fn note(&self, verdict: crate::verdict::Verdict) {
        self.0.has_written_privately.fetch_or(verdict.writes_privately, Ordering::Relaxed);
        if let Some(refusal) = verdict.refusal {
            let mut refusals = lock(&self.0.refusals);
            refusals.retain(|(_, earlier)| *earlier != refusal);
            refusals.push_back((Instant::now(), refusal));
            if refusals.len() > REFUSALS_KEPT {
                refusals.pop_front();
            }
        }
    }

    /// The refusals since `start`, oldest first.
    pub fn refusals_since(&self, start: Instant) -> Vec<Refusal> {
        let refusals = lock(&self.0.refusals);
        refusals.iter().filter(|(time, _)| *time >= start).map(|(_, refusal)| refusal.clone()).collect()
    }

    /// Whether the user has a file at this absolute path that the program cannot see.
    pub fn unseen(&self, path: &Path) -> Option<Refusal> {
        let view = &self.0.view;
        let path = view.normalize(path);
        let judge = |path: &Path| view.judge_plainly(path, Intent::Read).refusal;
        // A link in a granted folder may lead out of it.
        judge(&path).or_else(|| judge(&path.canonicalize().ok().filter(|real| *real != path)?))
    }

    /// Whether [`Self::kept_at`] can find anything.
    pub fn has_written_privately(&self) -> bool {
        self.0.has_written_privately.load(Ordering::Relaxed)
    }

    /// Where the user finds the file that the program knows by this absolute path, if that is somewhere else.
    pub fn kept_at(&self, path: &Path) -> Option<PathBuf> {
        let view = &self.0.view;
        let path = view.normalize(path);
        let in_own_home = || Some(self.0.unwatched_home.as_ref()?.join(path.strip_prefix(&view.home).ok()?));
        let kept = view.private_path(&path).or_else(in_own_home)?;
        // The program must not be able to pass one of the user's files off as its own, through a link.
        (crate::policy::is_real(&kept) && kept.is_file()).then_some(kept)
    }
}
