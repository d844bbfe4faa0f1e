//! The algorithms of security providers. A provider names the class of each, and an engine such as `Cipher` loads
//! those that extend its own `CipherSpi`. So a class is kept once its engine's `getInstance` is reached.

use cortado_ir::Body;
use cortado_model::{Answer, Classes, MethodRef, Type};
use hashbrown::HashSet;

use super::Author;
use super::named_classes::named_by;
use crate::{Analysis, Universe};

/// How the names of the engines begin.
const ENGINE_PACKAGES: [&[u8]; 4] =
    [b"java/security/", b"javax/crypto/", b"javax/net/ssl/", b"javax/security/"];
/// The classes that list a provider's algorithms for it.
const LISTS: [&[u8]; 2] = [b"sun/security/provider/SunEntries", b"sun/security/rsa/SunRsaSignEntries"];

#[derive(Default)]
pub(super) struct Security {
    /// The `Spi` classes of the engines in use.
    interfaces: HashSet<Type>,
    /// Whether the program instantiates algorithms with no engine.
    uses_services: bool,
    has_program_provider: bool,
    waiting: Vec<Type>,
}

impl Security {
    pub fn see_body(&mut self, universe: &Universe, body: &Body, author: Author) {
        let owner = body.method.owner;
        if body.method.name.bytes() == b"getInstance"
            && ENGINE_PACKAGES.iter().any(|package| owner.name().starts_with(package))
        {
            self.interfaces.insert(Type::known(&format!("{owner}Spi")));
        }
        if !LISTS.contains(&owner.name()) && !is_provider(universe, owner) {
            return;
        }
        if author == Author::Program {
            // It may put the names together in any way.
            if !std::mem::replace(&mut self.has_program_provider, true) {
                self.waiting.extend(universe.source.program_classes());
            }
            return;
        }
        self.waiting.extend(named_by(body));
    }

    pub fn see_call(&mut self, call: MethodRef) {
        self.uses_services |=
            call.owner.name() == b"java/security/Provider$Service" && call.name.bytes() == b"newInstance";
    }

    pub fn follow(&mut self, analysis: &mut Analysis) {
        let universe = analysis.world.universe;
        self.waiting.retain(|&ty| {
            let is_interface =
                |parent: &Type| parent.name().starts_with(b"java") && parent.name().ends_with(b"Spi");
            let interface = universe.superclasses(ty).map(|class| class.info.ty).find(is_interface);
            let Some((interface, class)) = interface.zip(universe.get(ty)) else { return false };
            let is_used = self.uses_services || self.interfaces.contains(&interface);
            if is_used {
                analysis.construct(class);
            }
            !is_used
        });
    }
}

fn is_provider(universe: &Universe, ty: Type) -> bool {
    static PROVIDER: std::sync::LazyLock<Type> =
        std::sync::LazyLock::new(|| Type::known("java/security/Provider"));
    ty != *PROVIDER && universe.is_subtype(ty, *PROVIDER) == Answer::Yes
}
