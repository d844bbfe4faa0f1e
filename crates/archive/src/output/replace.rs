//! Puts a staged tree in the place of an output folder, whose files under other names stay.
//!
//! A folder that is mostly an earlier output is exchanged for the tree in one step, so a kill leaves one or the other.
//! Any other folder must stay the one it is, and gets its files one by one, each in one step.

use std::fs::{self, Metadata};
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use cortado_model::{Result, bail};
use foldhash::{HashMap, HashSet};
use rustix::fs::{CWD, RenameFlags, renameat_with};
use tempfile::TempDir;

use super::{TEMPORARY_PREFIX, at, create_parent};

/// A temporary folder on the output's file system.
pub(super) struct Staging {
    folder: TempDir,
    /// Files of an earlier output that this one does not replace, and that must go.
    pub stale: Vec<PathBuf>,
}

/// How the tree and the output differ, as paths relative to both.
#[derive(Default)]
struct Difference {
    /// Files and whole folders that only the tree has.
    added: Vec<PathBuf>,
    replaced: Vec<PathBuf>,
    /// The folders that both have, each before those in it.
    shared: Vec<PathBuf>,
}

fn temporary_in(folder: &Path) -> io::Result<TempDir> {
    tempfile::Builder::new().prefix(TEMPORARY_PREFIX).tempdir_in(folder)
}

/// In sorted order, and relative to `root`.
fn children(root: &Path, folder: &Path) -> io::Result<Vec<PathBuf>> {
    let paths = fs::read_dir(root.join(folder))?.map(|child| Ok(folder.join(child?.file_name())));
    let mut paths = paths.collect::<io::Result<Vec<_>>>()?;
    paths.sort_unstable();
    Ok(paths)
}

impl Staging {
    /// Beside the output if it can be, so that a kill leaves nothing in there.
    pub fn new(output: &Path) -> io::Result<Self> {
        let folder = if output.is_dir() {
            // The output may be a mount point, which only a rename can tell for sure.
            let inside = temporary_in(output)?;
            let beside = output.canonicalize()?.parent().and_then(|parent| temporary_in(parent).ok());
            beside.filter(|beside| fs::rename(&inside, beside).is_ok()).unwrap_or(inside)
        } else {
            temporary_in(create_parent(output)?)?
        };
        Ok(Self { folder, stale: Vec::new() })
    }

    pub fn tree(&self) -> PathBuf {
        self.folder.path().join("new")
    }

    /// Reports what is in the way, before any output is replaced.
    pub fn check(&self, output: &Path) -> Result<()> {
        self.difference(output).map(drop)
    }

    pub fn commit(self, output: &Path) -> Result<()> {
        let difference = self.difference(output)?;
        let steps = difference.added.len() + difference.replaced.len() + self.stale.len();
        if steps > 1 && self.exchange(output, &difference).unwrap_or(false) {
            return Ok(());
        }
        self.move_one_by_one(output, &difference)
    }

    fn difference(&self, output: &Path) -> Result<Difference> {
        let (tree, mut found, mut pending) = (self.tree(), Difference::default(), vec![PathBuf::new()]);
        let is_inside =
            |link: &Path| Ok::<_, io::Error>(link.canonicalize()?.starts_with(output.canonicalize()?));
        while let Some(path) = pending.pop() {
            let old = below(output, &path);
            let Ok(kind) = old.symlink_metadata().map(|old| old.file_type()) else {
                found.added.push(path);
                continue;
            };
            match (tree.join(&path).is_dir(), kind.is_dir() || kind.is_symlink() && old.is_dir()) {
                (true, true) if kind.is_symlink() && !is_inside(&old).map_err(at(&old))? => {
                    bail!("{}: this symbolic link would lead out of the output folder", old.display())
                }
                (true, true) => {
                    pending.extend(children(&tree, &path).map_err(at(&old))?.into_iter().rev());
                    found.shared.push(path);
                }
                (false, false) => found.replaced.push(path),
                (true, false) => bail!("{}: a file is in the way of a folder to write", old.display()),
                (false, true) => bail!("{}: a folder is in the way of a file to write", old.display()),
            }
        }
        Ok(found)
    }

    /// Changes nothing in the output unless it returns `true`.
    fn exchange(&self, output: &Path, difference: &Difference) -> io::Result<bool> {
        let (real, tree) = (output.canonicalize()?, self.tree());
        if self.folder.path().canonicalize()?.starts_with(&real)
            || std::env::current_dir()?.starts_with(&real)
        {
            return Ok(false);
        }
        let mut written: HashSet<&Path> = difference.replaced.iter().map(PathBuf::as_path).collect();
        written.extend(self.stale.iter().filter_map(|path| path.strip_prefix(output).ok()));
        let (mut folders, mut others) = (difference.shared.clone(), Vec::new());
        let (shared, mut next) = (HashSet::from_iter(&difference.shared), 0);
        while let Some(folder) = folders.get(next) {
            for path in children(&real, folder)? {
                if !written.contains(&*path) && !shared.contains(&path) {
                    if real.join(&path).symlink_metadata()?.is_dir() { &mut folders } else { &mut others }
                        .push(path);
                }
            }
            if others.len() > written.len() {
                return Ok(false);
            }
            next += 1;
        }
        // A folder that cannot be made again just as it is must stay.
        let identity = |it: &Metadata| (it.is_dir(), it.dev(), it.uid(), it.gid());
        let own = identity(&tree.metadata()?);
        let old = folders
            .iter()
            .map(|path| below(&real, path).symlink_metadata())
            .collect::<io::Result<Vec<_>>>()?;
        if old.iter().any(|it| identity(it) != own || it.mode() & 0o700 != 0o700) {
            return Ok(false);
        }
        for (path, old) in folders.iter().zip(old) {
            fs::create_dir_all(tree.join(path))?;
            fs::set_permissions(tree.join(path), old.permissions())?;
        }
        let inode = |path: PathBuf| path.symlink_metadata().map(|it| it.ino()).ok();
        let mut linked = HashMap::default();
        for path in others {
            fs::hard_link(real.join(&path), tree.join(&path))?;
            linked.insert(path.clone(), inode(tree.join(path)));
        }
        renameat_with(CWD, &tree, CWD, &real, RenameFlags::EXCHANGE)?;

        // What another process has written meanwhile is now in the tree, which is about to be deleted.
        let mut pending = vec![PathBuf::new()];
        while let Some(folder) = pending.pop() {
            for path in children(&tree, &folder).into_iter().flatten().filter(|it| !written.contains(&**it)) {
                let is_folder = |root: &Path| root.join(&path).symlink_metadata().is_ok_and(|it| it.is_dir());
                if is_folder(&tree) && is_folder(&real) {
                    pending.push(path);
                } else if linked.get(&path) != Some(&inode(tree.join(&path))) {
                    _ = fs::rename(tree.join(&path), real.join(&path));
                }
            }
        }
        Ok(true)
    }

    /// What is replaced or removed is kept in the staging folder, so that every step can be undone.
    fn move_one_by_one(self, output: &Path, difference: &Difference) -> Result<()> {
        let (tree, mut done) = (self.tree(), Vec::new());
        let mut backups = (0..).map(|number| self.folder.path().join(format!("old-{number}")));
        let mut step = |from: PathBuf, to: PathBuf, links: bool| {
            if !links || fs::hard_link(&from, &to).is_err() {
                fs::rename(&from, &to).map_err(at(if from.starts_with(&tree) { &to } else { &from }))?;
            }
            done.push((from, to));
            Ok(())
        };
        let mut all_steps = || -> Result<()> {
            for path in &difference.added {
                step(below(&tree, path), below(output, path), false)?;
            }
            for (path, backup) in difference.replaced.iter().zip(&mut backups) {
                step(output.join(path), backup, true)?;
                step(tree.join(path), output.join(path), false)?;
            }
            self.stale
                .iter()
                .zip(&mut backups)
                .try_for_each(|(path, backup)| step(path.clone(), backup, false))
        };
        let Err(error) = all_steps() else { return Ok(()) };
        if done.iter().rev().filter(|(from, to)| fs::rename(to, from).is_err()).count() > 0 {
            bail!("{error}; the files already replaced are in {}", self.folder.keep().display());
        }
        Err(error)
    }
}

/// As `join`, which would put a slash after the root itself.
fn below(root: &Path, path: &Path) -> PathBuf {
    if path.as_os_str().is_empty() { root.to_owned() } else { root.join(path) }
}
