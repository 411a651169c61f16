package io.tickloop;

import java.util.Optional;
import java.util.Set;

/**
 * A backend that was found on the class path or the module path.
 *
 * @param name its name or, if it could not even be loaded, that of its provider's class
 * @param features what it can do beyond level-triggered channels
 * @param whyUnavailable why it cannot work in this JVM, or nothing if it can
 * @see EventBase.Builder#backends
 */
public record BackendInfo(String name, Set<Feature> features, Optional<String> whyUnavailable) {
    @Override
    public String toString() {
        return name + ": " + whyUnavailable.map(why -> "unavailable, " + why).orElse("available, features " + features);
    }
}
