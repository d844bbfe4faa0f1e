package cortado.backports;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/** No subclass can override the replaced method, so calls that name a subclass are replaced too. */
@Retention(RetentionPolicy.RUNTIME)
@interface Final {}
