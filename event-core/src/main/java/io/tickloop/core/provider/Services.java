package io.tickloop.core.provider;

import io.tickloop.spi.BackendProvider;
import io.tickloop.spi.TimerQueueProvider;
import io.tickloop.spi.TimerQueueWrapper;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The providers of a service, best first, and those that could not be loaded.
 *
 * @param unloadable the reason for each, by the name of its class
 */
record Services<S>(List<S> loaded, Map<String, String> unloadable) {
    /** A qualified class name, as the JVM and {@link ServiceLoader} write it in their errors. */
    private static final String PROVIDER_CLASS = "(?:Provider )?((?:\\w+[./])+[A-Z][\\w$]*)";

    private static final Map<Class<?>, Services<?>> FOUND = new ConcurrentHashMap<>();

    /** Searches once for each service: the search reads files, which is slow and needs a free descriptor. */
    @SuppressWarnings("unchecked") // Each key maps to its own providers.
    static <S> Services<S> load(Class<S> service) {
        Services<?> found = FOUND.get(service);
        if (found == null) {
            found = search(service);
            FOUND.put(service, found);
        }
        return (Services<S>) found;
    }

    private static <S> Services<S> search(Class<S> service) {
        List<S> loaded = new ArrayList<>();
        Map<String, String> unloadable = new LinkedHashMap<>();
        Iterator<S> providers =
                ServiceLoader.load(service, Services.class.getClassLoader()).iterator();
        while (true) {
            try {
                if (!providers.hasNext()) {
                    break;
                }
                insertByRank(loaded, providers.next());
            } catch (ServiceConfigurationError | LinkageError e) {
                if (e.getCause() instanceof IOException unreadable) {
                    throw new IllegalStateException(
                            "Cannot read the list of " + service.getSimpleName() + "s: " + unreadable, e);
                }
                if (unloadable.put(classIn(e, service), whyUnloadable(e)) != null) {
                    break; // The same error again: the iterator cannot get past it.
                }
            }
        }
        return new Services<>(loaded, unloadable);
    }

    private static <S> void insertByRank(List<S> sorted, S provider) {
        int place = 0;
        while (place < sorted.size() && rankOf(sorted.get(place)) >= rankOf(provider)) {
            place++;
        }
        sorted.add(place, provider);
    }

    private static int rankOf(Object provider) {
        if (provider instanceof BackendProvider backend) {
            return backend.rank();
        }
        return provider instanceof TimerQueueProvider queue ? queue.rank() : ((TimerQueueWrapper) provider).rank();
    }

    private static String classIn(Throwable error, Class<?> service) {
        String message = String.valueOf(error.getMessage()).replace(service.getName() + ": ", "");
        Matcher name = Pattern.compile(PROVIDER_CLASS).matcher(message);
        return name.find() ? name.group(1).replace('/', '.') : message;
    }

    private static String whyUnloadable(Throwable error) {
        if (error instanceof UnsupportedClassVersionError) {
            return "it was compiled for a newer Java than this Java "
                    + Runtime.version().feature() + " (the native backends need 22 or later)";
        }
        return "it cannot be loaded: " + error + (error.getCause() == null ? "" : ", caused by " + error.getCause());
    }
}
