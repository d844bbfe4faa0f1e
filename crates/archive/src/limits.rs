//! What an input may expand to. It is judged by the sizes that the archive declares, before anything is inflated,
//! and inflating stops at the declared size.

use std::sync::atomic::{AtomicU64, Ordering};

use cortado_model::{Result, bail};

/// Any file may expand to this many bytes, and to [`RATIO`] times its size on top.
pub(crate) const FREE_BYTES: u64 = 512 << 20;
/// Real jars expand to under ten times their size.
const RATIO: u64 = 100;
const ENTRY_LIMIT: u64 = 2_000_000;
/// Each folder above an entry may get an entry of its own, so the cost of a name is its length times its depth.
const FOLDER_LIMIT: usize = 256;

/// What the archive in one file, and all the archives in that one, may expand to together.
pub(crate) struct Allowance {
    limit: u64,
    spent: AtomicU64,
}

impl Allowance {
    pub fn for_file(size: usize) -> Self {
        Self {
            limit: (size as u64).saturating_mul(RATIO).saturating_add(FREE_BYTES),
            spent: AtomicU64::new(0),
        }
    }

    pub fn spend(&self, bytes: u64) -> Result<()> {
        let bytes = bytes.min(self.limit + 1);
        if self.spent.fetch_add(bytes, Ordering::Relaxed) + bytes > self.limit {
            bail!(
                "it expands to more than {} MB, the limit for a file of its size ({} MB and {RATIO} times that size)",
                self.limit >> 20,
                FREE_BYTES >> 20
            );
        }
        Ok(())
    }
}

pub(crate) fn check_entry_count(count: u64) -> Result<()> {
    if count > ENTRY_LIMIT {
        bail!("it has more than {ENTRY_LIMIT} entries");
    }
    Ok(())
}

#[inline]
pub(crate) fn check_name(name: &[u8]) -> Result<()> {
    if name.len() > FOLDER_LIMIT && name.iter().filter(|&&byte| byte == b'/').count() > FOLDER_LIMIT {
        bail!("{}...: it lies more than {FOLDER_LIMIT} folders deep", name[..64].escape_ascii());
    }
    Ok(())
}
