package cortado.backports;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/** The owners of the methods that a backport, or each in a class, replaces. */
@Retention(RetentionPolicy.RUNTIME)
@interface Of {
    String[] value();
}
