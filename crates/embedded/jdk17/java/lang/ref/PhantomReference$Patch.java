package java.lang.ref;

class PhantomReference$Patch {
    private boolean refersTo0(Object object) {
        return Reference$Patch.referentOf(this) == object;
    }
}
