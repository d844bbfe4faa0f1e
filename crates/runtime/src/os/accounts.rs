//! Users and groups, from their files in `/etc`. A static executable cannot ask the other name services.

use std::fs;

use super::give_name;
use crate::{Array, Handle, blocking};

/// A line of `/etc/passwd` or `/etc/group`.
#[derive(Debug, PartialEq)]
pub(super) struct Account<'a> {
    pub name: &'a [u8],
    pub id: u32,
    /// Empty for a group.
    pub home: &'a [u8],
}

pub(super) fn read_table(groups: bool) -> Vec<u8> {
    blocking(|| fs::read(if groups { "/etc/group" } else { "/etc/passwd" }).unwrap_or_default())
}

pub(super) fn accounts(table: &[u8]) -> impl Iterator<Item = Account<'_>> {
    table.split(|&byte| byte == b'\n').filter(|line| !line.starts_with(b"#")).filter_map(|line| {
        let mut fields = line.split(|&byte| byte == b':');
        let (name, id) = (fields.next()?, str::from_utf8(fields.nth(1)?).ok()?.parse().ok()?);
        Some(Account { name, id, home: fields.nth(2).unwrap_or_default() })
    })
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Posix_accountName(group: i32, id: i32, out: Array<u8>) -> i32 {
    let out = Handle::new(out);
    let table = read_table(group != 0);
    let found = accounts(&table).find(|account| account.id == id as u32);
    found.map_or(-libc::ENOENT, |account| give_name(account.name, &out))
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Posix_accountId(group: i32, name: Array<u8>) -> i32 {
    let name = name.to_vec();
    let table = read_table(group != 0);
    accounts(&table).find(|account| account.name == name).map_or(-1, |account| account.id as i32)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_that_are_not_accounts_are_skipped() {
        let table = b"#old:x:1:1::/old:\n\nann:x:1000:100:Ann,,:/home/ann:/bin/sh\n+::::::\nstaff:x:50:ann\n";
        let expected = [
            Account { name: b"ann", id: 1000, home: b"/home/ann" },
            Account { name: b"staff", id: 50, home: b"" },
        ];
        assert_eq!(accounts(table).collect::<Vec<_>>(), expected);
    }
}
