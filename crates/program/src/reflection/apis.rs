//! The JDK's methods that reflect, and what each does with its operands.

use std::sync::LazyLock;

use cortado_model::{MethodRef, Type};
use hashbrown::HashMap;

use super::effects::Action;
use super::members::{Members, Scope};
use crate::{Pin, Universe};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Api {
    /// Finds the class that its first string names.
    FindClass,
    /// Looks members up in its first class, by its first string if it has one.
    LookUp(Members, Scope),
    /// Returns the class of its receiver.
    GetClass,
    Supertypes,
    /// Returns its receiver, or a class with other array dimensions.
    SameClass,
    /// Returns text made from its receiver's name, which needs these pins.
    Name(Pin),
    /// Acts on its first class.
    OnClass(Action),
    /// Acts on the classes of the objects that it is given.
    OnObjects(Action),
    /// Acts on members that were looked up.
    OnMembers(Action),
    /// Reads the annotations of a class or a member.
    Annotations,
    /// Acts on the program's subtypes of the named type.
    OnSubtypes(&'static str, Action),
    /// Makes a loader of classes from elsewhere.
    NewLoader,
    Proxy,
    Bundle,
    Resource,
    ReadObject,
    /// Reads the stack, to this many frames above its caller's.
    Frames(u8),
    /// Checks access as its caller.
    CallerSensitive,
    /// `Object.toString`.
    DefaultText,
    /// `-identifiernamestring` names it.
    Identifier,
    /// It takes or returns classes, and finds no others.
    Harmless,
    /// It takes or returns classes, and is not listed.
    Unlisted,
}

const OBJECT: &str = "java/lang/Object";
const CLASS: &str = "java/lang/Class";
const LOADER: &str = "java/lang/ClassLoader";
const LOOKUP: &str = "java/lang/invoke/MethodHandles$Lookup";
/// The overlay's class that resolves method handle constants.
const LINKAGE: &str = "java/lang/invoke/Linkage";
const UNSAFE: &str = "sun/misc/Unsafe jdk/internal/misc/Unsafe";
const MEMBER: &str = "java/lang/reflect/Member java/lang/reflect/Parameter java/lang/reflect/RecordComponent";
const UPDATERS: &str = "java/util/concurrent/atomic/AtomicIntegerFieldUpdater \
    java/util/concurrent/atomic/AtomicLongFieldUpdater java/util/concurrent/atomic/AtomicReferenceFieldUpdater";
const ANNOTATIONS: &str = "getAnnotation getAnnotations getAnnotationsByType getDeclaredAnnotation \
    getDeclaredAnnotations getDeclaredAnnotationsByType isAnnotationPresent";

/// Where a method of a class that is not known is looked for, to tell whether it reflects in turn.
pub(super) const USUALLY_REFLECTED: &str = "java/lang/ClassLoader sun/misc/Unsafe";

const SIMPLE_NAME: Pin = Pin::NAME.union(Pin::NESTING);
/// Code that we do not see runs beside the program's.
pub(super) const FOREIGN: Api = Api::OnSubtypes(OBJECT, Action::Anything);

/// Classes, and methods that they or their subtypes declare. The first row that fits decides.
#[rustfmt::skip]
const METHODS: &[(&str, &str, Api)] = &[
    (CLASS, "forName", Api::FindClass),
    (LOADER, "loadClass findClass findSystemClass findLoadedClass", Api::FindClass),
    (LOOKUP, "findClass", Api::FindClass),

    (CLASS, "getField getFields", Api::LookUp(Members::Fields, Scope::Public)),
    (CLASS, "getDeclaredField getDeclaredFields", Api::LookUp(Members::Fields, Scope::Declared)),
    (CLASS, "getMethod getMethods", Api::LookUp(Members::Methods, Scope::Public)),
    (CLASS, "getDeclaredMethod getDeclaredMethods", Api::LookUp(Members::Methods, Scope::Declared)),
    (CLASS, "getConstructor getConstructors", Api::LookUp(Members::Constructors, Scope::Public)),
    (CLASS, "getDeclaredConstructor getDeclaredConstructors newInstance", Api::LookUp(Members::Constructors, Scope::Declared)),
    (UPDATERS, "newUpdater", Api::LookUp(Members::Fields, Scope::Declared)),
    (UNSAFE, "objectFieldOffset", Api::LookUp(Members::Fields, Scope::Declared)),
    (LOOKUP, "findGetter findSetter findStaticGetter findStaticSetter findVarHandle findStaticVarHandle", Api::LookUp(Members::Fields, Scope::Inherited)),
    (LOOKUP, "findVirtual findStatic findSpecial bind", Api::LookUp(Members::Methods, Scope::Inherited)),
    (LOOKUP, "findConstructor", Api::LookUp(Members::Constructors, Scope::Declared)),
    (LINKAGE, "field", Api::LookUp(Members::Fields, Scope::Inherited)),
    (LINKAGE, "method special", Api::LookUp(Members::Methods, Scope::Inherited)),
    (LINKAGE, "constructor", Api::LookUp(Members::Constructors, Scope::Declared)),
    (CLASS, "getRecordComponents", Api::OnClass(Action::Components)),
    (UNSAFE, "allocateInstance", Api::OnClass(Action::Pin(Pin::INSTANTIATED.union(Pin::LIVE)))),
    (UNSAFE, "ensureClassInitialized", Api::OnClass(Action::Pin(Pin::LIVE))),
    ("jdk/internal/access/SharedSecrets", "ensureClassInitialized", Api::OnClass(Action::Pin(Pin::LIVE))),
    (LOOKUP, "ensureInitialized", Api::OnClass(Action::Pin(Pin::LIVE))),
    ("sun/reflect/ReflectionFactory", "newConstructorForSerialization", Api::OnClass(Action::Deserialize)),

    (OBJECT, "getClass", Api::GetClass),
    ("java/lang/Enum", "getDeclaringClass", Api::GetClass),
    (CLASS, "getSuperclass getInterfaces", Api::Supertypes),
    (CLASS, "asSubclass getComponentType componentType arrayType", Api::SameClass),
    (CLASS, "getName getTypeName toString descriptorString describeConstable", Api::Name(Pin::NAME)),
    (CLASS, "getSimpleName getCanonicalName toGenericString", Api::Name(SIMPLE_NAME)),
    (CLASS, "getPackage getPackageName", Api::Name(Pin::PACKAGE)),
    (CLASS, "isInterface isEnum isSynthetic isAnnotation", Api::OnClass(Action::Pin(Pin::SHAPE))),
    (CLASS, "isRecord", Api::OnClass(Action::Pin(Pin::SHAPE.union(Pin::ATTRIBUTES)))),
    (CLASS, "getModifiers accessFlags", Api::OnClass(Action::Pin(Pin::SHAPE.union(Pin::NESTING)))),
    (CLASS, "isMemberClass isLocalClass isAnonymousClass getEnclosingClass getDeclaringClass getNestHost isNestmateOf", Api::OnClass(Action::Pin(Pin::NESTING))),
    (CLASS, "getEnclosingMethod getEnclosingConstructor", Api::OnClass(Action::EnclosingMethod)),
    (CLASS, "getClasses getDeclaredClasses", Api::OnClass(Action::MemberClasses)),
    (CLASS, "getNestMembers", Api::OnClass(Action::Listed("NestMembers"))),
    (CLASS, "getPermittedSubclasses isSealed", Api::OnClass(Action::Listed("PermittedSubclasses"))),
    (CLASS, "getGenericSuperclass getGenericInterfaces getTypeParameters getAnnotatedSuperclass getAnnotatedInterfaces", Api::OnClass(Action::Pin(Pin::ATTRIBUTES))),
    (CLASS, ANNOTATIONS, Api::OnClass(Action::Pin(Pin::ATTRIBUTES))),
    ("java/lang/Package", ANNOTATIONS, Api::OnSubtypes(OBJECT, Action::PackageAttributes)),
    (MEMBER, ANNOTATIONS, Api::OnMembers(Action::MemberAttributes)),
    ("java/lang/reflect/AccessibleObject", ANNOTATIONS, Api::OnMembers(Action::MemberAttributes)),
    ("java/lang/reflect/AnnotatedElement", ANNOTATIONS, Api::Annotations),
    (MEMBER, "getGenericType getGenericReturnType getGenericParameterTypes getGenericExceptionTypes getTypeParameters \
        getParameterizedType getGenericSignature toGenericString getParameters getParameterAnnotations getDefaultValue \
        getExceptionTypes getAnnotatedType getAnnotatedReturnType getAnnotatedParameterTypes getAnnotatedReceiverType \
        getAnnotatedExceptionTypes", Api::OnMembers(Action::MemberAttributes)),
    (MEMBER, "getType getReturnType getParameterTypes getDeclaringClass getDeclaringRecord", Api::OnMembers(Action::MemberTypes)),
    ("java/lang/reflect/Method", "toString", Api::OnMembers(Action::MemberAttributes)),

    (CLASS, "getEnumConstants", Api::OnClass(Action::Values)),
    ("java/lang/Enum", "valueOf", Api::OnClass(Action::Values)),
    ("java/util/EnumSet", "allOf noneOf", Api::OnClass(Action::Values)),
    ("java/util/EnumSet", "of range copyOf", Api::OnObjects(Action::Values)),
    ("java/util/EnumMap", "<init>", Api::OnClass(Action::Values)),

    ("java/lang/reflect/Proxy", "newProxyInstance getProxyClass", Api::Proxy),
    ("java/lang/invoke/MethodHandleProxies", "asInterfaceInstance", Api::OnClass(Action::Implement)),
    ("java/lang/invoke/LambdaMetafactory", "metafactory altMetafactory", Api::OnClass(Action::Implement)),
    ("sun/reflect/annotation/AnnotationParser", "annotationForMap", Api::OnClass(Action::Implement)),
    ("java/util/ServiceLoader", "load loadInstalled", Api::OnClass(Action::Provide)),
    ("javax/tools/JavaFileManager", "getServiceLoader", Api::OnClass(Action::Provide)),
    ("javax/imageio/spi/ServiceRegistry", "lookupProviders", Api::OnClass(Action::Provide)),
    ("java/util/ResourceBundle", "getBundle", Api::Bundle),
    ("java/lang/Class java/lang/ClassLoader java/lang/Module", "getResource getResources getResourceAsStream resources \
        getSystemResource getSystemResources getSystemResourceAsStream", Api::Resource),
    ("java/lang/invoke/SerializedLambda", "getImplMethodName getImplClass", Api::OnSubtypes(OBJECT, Action::SerialLambdas)),
    ("java/lang/invoke/MethodType", "fromMethodDescriptorString", Api::OnSubtypes(OBJECT, Action::Find)),
    ("java/lang/constant/ConstantDesc", "resolveConstantDesc", FOREIGN),

    ("java/io/ObjectOutput", "writeObject writeUnshared", Api::OnObjects(Action::Serialize)),
    ("java/io/ObjectOutputStream$PutField", "put", Api::OnObjects(Action::Serialize)),
    ("javax/crypto/SealedObject java/security/SignedObject java/rmi/MarshalledObject", "<init>", Api::OnObjects(Action::Serialize)),
    ("java/io/ObjectInput", "readObject readUnshared", Api::ReadObject),
    ("javax/crypto/SealedObject java/security/SignedObject", "getObject", Api::ReadObject),
    ("java/io/ObjectStreamClass", "lookup lookupAny", Api::OnClass(Action::Serialize)),

    (LOADER, "defineClass", FOREIGN),
    (LOOKUP, "defineClass defineHiddenClass defineHiddenClassWithClassData", FOREIGN),
    (UNSAFE, "defineClass defineAnonymousClass", FOREIGN),
    ("java/net/URLClassLoader", "<init> newInstance", Api::NewLoader),
    ("java/lang/ModuleLayer", "defineModules defineModulesWithOneLoader defineModulesWithManyLoaders", FOREIGN),
    ("java/lang/System java/lang/Runtime", "load loadLibrary", FOREIGN),
    ("java/lang/instrument/Instrumentation", "addTransformer redefineClasses getAllLoadedClasses \
        appendToSystemClassLoaderSearch appendToBootstrapClassLoaderSearch", FOREIGN),
    ("javax/script/ScriptEngine", "eval", FOREIGN),
    ("java/beans/XMLDecoder java/beans/XMLEncoder java/beans/Statement", "<init>", FOREIGN),
    ("java/beans/EventHandler", "<init> create", FOREIGN),
    ("java/beans/Beans", "instantiate", FOREIGN),
    ("javax/swing/UIDefaults$ProxyLazyValue", "<init>", FOREIGN),
    ("javax/management/MBeanServerConnection", "createMBean instantiate", FOREIGN),
    ("javax/management/MBeanServer", "registerMBean", Api::OnObjects(Action::Expose)),
    ("javax/management/JMX javax/management/MBeanServerInvocationHandler", "newMBeanProxy newMXBeanProxy \
        newProxyInstance", Api::OnClass(Action::Expose)),
    ("javax/management/StandardMBean", "<init>", Api::OnObjects(Action::Expose)),
    ("javax/management/modelmbean/ModelMBean", "setManagedResource", Api::OnObjects(Action::Expose)),
    ("javax/swing/TransferHandler", "<init>", Api::OnSubtypes("javax/swing/JComponent", Action::Expose)),

    ("java/lang/Throwable java/lang/Thread", "getStackTrace", Api::Frames(3)),
    ("java/lang/StackWalker", "getCallerClass", Api::Frames(1)),
    ("java/lang/StackWalker", "walk forEach", Api::Frames(3)),
    ("java/lang/SecurityManager", "getClassContext", Api::Frames(3)),
    ("sun/reflect/Reflection jdk/internal/reflect/Reflection", "getCallerClass", Api::Frames(3)),
    ("java/util/logging/Logger java/lang/System$Logger", "log severe warning info config fine finer finest", Api::Frames(0)),
    ("java/lang/invoke/MethodHandles", "lookup", Api::CallerSensitive),
    ("java/lang/reflect/Method", "invoke", Api::CallerSensitive),
    ("java/lang/reflect/Constructor", "newInstance", Api::CallerSensitive),
    ("java/lang/reflect/AccessibleObject", "canAccess get getBoolean getByte getChar getShort getInt getLong getFloat \
        getDouble set setBoolean setByte setChar setShort setInt setLong setFloat setDouble", Api::CallerSensitive),
    (LOOKUP, "lookupClass", Api::Unlisted),
    ("java/util/ServiceLoader$Provider", "type", Api::Unlisted),
    ("java/lang/StackWalker$StackFrame", "getDeclaringClass", Api::Unlisted),
];

/// How the names of classes begin whose other methods use a class only as a type or a key.
const HARMLESS: [&str; 11] = [
    "java/lang/",
    "java/nio/",
    "java/sql/",
    "java/util/",
    "javax/annotation/",
    "javax/lang/",
    "javax/swing/event/",
    "javax/swing/table/",
    "javax/tools/",
    "sun/misc/",
    "sun/reflect/annotation/",
];

/// What the JDK makes from a name in a property, a file or a string. Once the program calls a class whose name
/// begins with the first text, its subtypes of the others are treated so.
#[rustfmt::skip]
pub(super) const NAMED_BY_CONFIGURATION: &[(&str, &str, Action)] = &[
    ("java/util/logging/", "java/util/logging/Handler java/util/logging/Formatter java/util/logging/Filter \
        java/util/logging/LogManager java/util/ResourceBundle", Action::Construct),
    ("java/util/concurrent/ForkJoinPool", "java/util/concurrent/ForkJoinPool$ForkJoinWorkerThreadFactory \
        java/lang/Thread$UncaughtExceptionHandler", Action::Construct),
    ("java/time/", "java/time/zone/ZoneRulesProvider", Action::Construct),
    ("java/util/prefs/", "java/util/prefs/PreferencesFactory", Action::Construct),
    ("java/security/", "java/security/Provider java/security/Permission java/security/Policy java/security/MessageDigestSpi \
        java/security/SignatureSpi java/security/KeyStoreSpi java/security/KeyFactorySpi java/security/SecureRandomSpi \
        java/security/KeyPairGeneratorSpi java/security/AlgorithmParametersSpi java/security/cert/CertificateFactorySpi \
        javax/crypto/CipherSpi javax/crypto/MacSpi javax/crypto/KeyGeneratorSpi javax/crypto/KeyAgreementSpi \
        javax/crypto/SecretKeyFactorySpi javax/net/ssl/SSLContextSpi javax/net/ssl/TrustManagerFactorySpi \
        javax/net/ssl/KeyManagerFactorySpi", Action::Construct),
    ("javax/security/", "javax/security/auth/spi/LoginModule javax/security/auth/login/Configuration \
        javax/security/auth/callback/CallbackHandler javax/security/sasl/SaslClientFactory \
        javax/security/sasl/SaslServerFactory", Action::Construct),
    ("javax/net/", "javax/net/ssl/SSLSocketFactory javax/net/ssl/SSLServerSocketFactory", Action::Construct),
    ("java/net/URL", "java/net/URLStreamHandler java/net/ContentHandler", Action::Construct),
    ("java/nio/channels/spi/", "java/nio/channels/spi/SelectorProvider", Action::Construct),
    ("java/sql/DriverManager", "java/sql/Driver", Action::Construct),
    ("javax/sql/rowset/", "javax/sql/rowset/RowSetFactory javax/sql/rowset/spi/SyncProvider", Action::Construct),
    ("java/sql/", "java/sql/SQLData", Action::Construct),
    ("javax/naming/", "javax/naming/spi/InitialContextFactory javax/naming/spi/ObjectFactory \
        javax/naming/spi/StateFactory", Action::Construct),
    ("javax/xml/", "javax/xml/parsers/DocumentBuilderFactory javax/xml/parsers/SAXParserFactory \
        javax/xml/transform/TransformerFactory javax/xml/xpath/XPathFactory javax/xml/validation/SchemaFactory \
        javax/xml/datatype/DatatypeFactory javax/xml/stream/XMLInputFactory javax/xml/stream/XMLOutputFactory \
        javax/xml/stream/XMLEventFactory", Action::Construct),
    ("org/xml/sax/helpers/", "org/xml/sax/XMLReader org/xml/sax/Parser", Action::Construct),
    ("org/w3c/dom/bootstrap/", "org/w3c/dom/DOMImplementationSource", Action::Construct),
    ("java/beans/", "java/beans/BeanInfo java/beans/PropertyEditor java/beans/Customizer \
        java/beans/PersistenceDelegate", Action::Construct),
    ("javax/swing/", "javax/swing/LookAndFeel javax/swing/text/EditorKit", Action::Construct),
    ("javax/swing/", "javax/swing/plaf/ComponentUI", Action::Expose),
    ("javax/management/", "javax/management/MBeanServerBuilder", Action::Construct),
    ("javax/management/remote/", "java/io/Serializable", Action::Deserialize),
    ("java/rmi/", "java/rmi/Remote", Action::Expose),
    ("java/rmi/", "java/io/Serializable", Action::Deserialize),
];

/// How the names of the JDK's services begin that only the program's own `ServiceLoader` loads.
pub(super) const PASSIVE_SERVICES: [&str; 4] =
    ["javax/tools/", "javax/annotation/", "com/sun/source/", "java/lang/Object"];

/// How the names of the services of `java.base` begin that it loads without being asked.
pub(super) const BASE_SERVICES: [&str; 10] = [
    "java/lang/System$LoggerFinder",
    "java/net/",
    "java/nio/channels/spi/",
    "java/nio/charset/spi/",
    "java/nio/file/spi/",
    "java/security/Provider",
    "java/text/spi/",
    "java/time/",
    "java/util/spi/",
    "java/util/random/",
];

pub(super) fn types(names: &str) -> impl Iterator<Item = Type> {
    names.split_whitespace().filter_map(|name| Type::named(name.as_bytes()))
}

pub(super) fn begins_with_any(ty: Type, prefixes: &[&str]) -> bool {
    prefixes.iter().any(|prefix| ty.name().starts_with(prefix.as_bytes()))
}

/// Whether it is `Class`, a type that may stand for a class in generic signatures, or an array of those.
pub(super) fn holds_classes(ty: Type) -> bool {
    ty.base() == Type::class() || ty.base().name() == b"java/lang/reflect/Type"
}

/// `method` is as the library declares it.
pub(super) fn find(universe: &Universe, method: MethodRef) -> Option<Api> {
    type Rows = HashMap<&'static [u8], Vec<(&'static str, Api)>>;
    static BY_NAME: LazyLock<Rows> = LazyLock::new(|| {
        let mut rows = Rows::new();
        for &(owners, names, api) in METHODS {
            names
                .split_whitespace()
                .for_each(|name| rows.entry(name.as_bytes()).or_default().push((owners, api)));
        }
        rows
    });
    if method.owner == Type::object() && method.name.bytes() == b"toString" {
        return Some(Api::DefaultText);
    }
    if let Some(rows) = BY_NAME.get(method.name.bytes()) {
        let supertypes = universe.supertypes(method.owner);
        let is_supertype =
            |owner: &str| supertypes.iter().any(|class| class.info.ty.name() == owner.as_bytes());
        if let Some(&(_, api)) = rows.iter().find(|(owners, _)| owners.split_whitespace().any(is_supertype)) {
            return Some(api);
        }
    }
    let handles_classes = method.owner == Type::class() || method.proto.types().any(holds_classes);
    handles_classes
        .then(|| if begins_with_any(method.owner, &HARMLESS) { Api::Harmless } else { Api::Unlisted })
}
