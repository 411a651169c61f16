package io.tickloop.core.support;

/** Has classes made ready while that is sure to work. */
public final class Classes {
    private Classes() {}

    /**
     * Loads and initialises them. From a folder, no class can be loaded while the process has no descriptor left. And a
     * class whose initialiser has run out of heap or stack stays unusable for the rest of the process.
     */
    public static void initialise(Class<?>... types) {
        for (Class<?> type : types) {
            try {
                Class.forName(type.getName(), true, type.getClassLoader());
            } catch (ClassNotFoundException e) {
                throw new LinkageError("The loader of " + type + " does not find it", e);
            }
        }
    }
}
