//! What building the runtime takes, for each target. The build script uses this file too.

pub struct Target {
    /// As `--target` has it.
    pub name: &'static str,
    /// Rust's.
    pub triple: &'static str,
    /// The C compiler on other hosts, for zlib, and Debian's packages for it.
    pub cross_compiler: &'static str,
    pub cross_packages: &'static str,
}

pub const TARGETS: [Target; 3] = [
    Target {
        name: "x86_64",
        triple: "x86_64-unknown-linux-gnu",
        cross_compiler: "x86_64-linux-gnu-gcc",
        cross_packages: "gcc-x86-64-linux-gnu libc6-dev-amd64-cross",
    },
    Target {
        name: "aarch64",
        triple: "aarch64-unknown-linux-gnu",
        cross_compiler: "aarch64-linux-gnu-gcc",
        cross_packages: "gcc-aarch64-linux-gnu libc6-dev-arm64-cross",
    },
    Target {
        name: "armv7",
        triple: "armv7-unknown-linux-gnueabihf",
        cross_compiler: "arm-linux-gnueabihf-gcc",
        cross_packages: "gcc-arm-linux-gnueabihf libc6-dev-armhf-cross",
    },
];
