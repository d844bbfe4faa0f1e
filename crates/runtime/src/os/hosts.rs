//! The names of hosts and this machine's interfaces, for `jdk.internal.cortado.Hosts`.

use std::ffi::{CStr, c_char, c_int};
use std::mem::zeroed;
use std::ptr::{null, null_mut};
use std::sync::Once;

use libc::{addrinfo, ifaddrs, sockaddr};

use super::{CText, give_name, restarting, until_nul};
use crate::{Array, Handle, Object, blocking, throwing};

/// glibc has these two name services built in. For any other that `nsswitch.conf` lists it would load a library,
/// which works only beside the very glibc that was linked.
fn use_built_in_services() {
    unsafe extern "C" {
        fn __nss_configure_lookup(database: *const c_char, services: *const c_char) -> c_int;
    }
    static CONFIGURED: Once = Once::new();
    // SAFETY: both end in NUL.
    CONFIGURED.call_once(|| _ = unsafe { __nss_configure_lookup(c"hosts".as_ptr(), c"files dns".as_ptr()) });
}

/// Empty for none, or for a family that Java code does not know.
///
/// # Safety
/// `address` is null, or as long as its family says.
unsafe fn address_bytes(address: *const sockaddr) -> Vec<u8> {
    // SAFETY: as the caller promises.
    unsafe {
        let length = match address.as_ref().map(|address| address.sa_family.into()) {
            Some(libc::AF_INET) => size_of::<libc::sockaddr_in>(),
            Some(libc::AF_INET6) => size_of::<libc::sockaddr_in6>(),
            Some(libc::AF_PACKET) => size_of::<libc::sockaddr_ll>(),
            _ => return Vec::new(),
        };
        std::slice::from_raw_parts(address.cast(), length).to_vec()
    }
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Hosts_lookUp(name: Array<u8>, family: i32) -> Array<Object> {
    let name = CText::new(name);
    // SAFETY: the hints are plain numbers, and the list is read before it is freed.
    let items = blocking(|| unsafe {
        use_built_in_services();
        let hints = addrinfo { ai_family: family, ai_socktype: libc::SOCK_STREAM, ..zeroed() };
        let mut list = null_mut();
        match libc::getaddrinfo(name.pointer(), null(), &raw const hints, &raw mut list) {
            0 => {
                let entries = std::iter::successors(list.as_ref(), |entry| entry.ai_next.as_ref());
                let addresses = entries.map(|entry| address_bytes(entry.ai_addr));
                let items = [Vec::new()].into_iter().chain(addresses).collect();
                libc::freeaddrinfo(list);
                items
            }
            error => vec![CStr::from_ptr(libc::gai_strerror(error)).to_bytes().to_vec()],
        }
    });
    throwing(|| Array::of_byte_arrays(&items))
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Hosts_lookUpName(address: Array<u8>, out: Array<u8>) -> i32 {
    let (address, mut name, out) = (address.to_vec(), vec![0u8; out.len()], Handle::new(out));
    let [length, room] = [address.len(), name.len()].map(|length| length as libc::socklen_t);
    // SAFETY: both buffers have those lengths.
    let error = blocking(|| unsafe {
        use_built_in_services();
        let (address, name) = (address.as_ptr().cast(), name.as_mut_ptr().cast());
        libc::getnameinfo(address, length, name, room, null_mut(), 0, libc::NI_NAMEREQD)
    });
    if error == 0 { give_name(until_nul(&name), &out) } else { -libc::ENOENT }
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Hosts_ownName(out: Array<u8>) -> i32 {
    let (mut name, out) = (vec![0u8; out.len()], Handle::new(out));
    // SAFETY: the buffer has that length.
    let result = restarting(|| unsafe { libc::gethostname(name.as_mut_ptr().cast(), name.len()) });
    if result < 0 { result } else { give_name(until_nul(&name), &out) }
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Hosts_interfaces() -> Array<Object> {
    let mut list: *mut ifaddrs = null_mut();
    // SAFETY: it writes one pointer.
    if restarting(|| unsafe { libc::getifaddrs(&raw mut list) }) < 0 {
        return Array::NULL;
    }
    let mut items = Vec::new();
    // SAFETY: the list is read before it is freed.
    unsafe {
        for entry in std::iter::successors(list.as_ref(), |entry| entry.ifa_next.as_ref()) {
            items.push(CStr::from_ptr(entry.ifa_name).to_bytes().to_vec());
            items.push(entry.ifa_flags.to_le_bytes().to_vec());
            items.extend([entry.ifa_addr, entry.ifa_netmask, entry.ifa_ifu].map(|it| address_bytes(it)));
        }
        libc::freeifaddrs(list);
    }
    throwing(|| Array::of_byte_arrays(&items))
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Hosts_interfaceNumber(
    socket: i32,
    name: Array<u8>,
    request: i32,
) -> i32 {
    // SAFETY: the structure is plain numbers.
    let mut query: libc::ifreq = unsafe { zeroed() };
    for (slot, byte) in query.ifr_name[..libc::IFNAMSIZ - 1].iter_mut().zip(name.to_vec()) {
        *slot = byte as c_char;
    }
    // SAFETY: Java code makes only requests that fill in the structure's int.
    unsafe {
        let result = restarting(|| libc::ioctl(socket, request as _, &raw mut query));
        if result < 0 { result } else { query.ifr_ifru.ifru_mtu }
    }
}
