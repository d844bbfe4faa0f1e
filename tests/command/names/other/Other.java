package names.other;

/** Its method overrides nothing, as long as it is not in its superclass's package. */
public class Other extends names.base.Base {
    public String shade() { return "other"; }
}
