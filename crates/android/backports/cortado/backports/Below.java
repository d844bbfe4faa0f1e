package cortado.backports;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/**
 * Builds for a lower level than this call the method in place of the platform's of the same name. That is a
 * static method with the same parameters, or an instance method if the first parameter is the first owner.
 */
@Retention(RetentionPolicy.RUNTIME)
@interface Below {
    int value();
}
