package io.tickloop.timer.wheel;

import java.util.Arrays;

/**
 * The stacks of all buckets, as linked chunks of 16 entries from one pool. Every operation takes O(1) and stores no
 * reference, and only {@link #reserve} allocates. It is not thread-safe.
 *
 * <p>An entry is named by its index in the pool. Only a stack's top chunk can be partly filled, so the pool can be
 * sized for the worst case beforehand. It lies in pages, so that it grows and shrinks without being copied.
 */
final class EntryStacks {
    /** The top of an empty stack. */
    static final int EMPTY = -1;

    /** The owner of a chunk that is in no stack. */
    static final int FREE = -1;

    private static final int CHUNK_SHIFT = 4;
    static final int CHUNK_SIZE = 1 << CHUNK_SHIFT;
    private static final int NO_CHUNK = EMPTY >> CHUNK_SHIFT;

    private static final int PAGE_SHIFT = 13;
    private static final int PAGE_LENGTH = 1 << PAGE_SHIFT;
    private static final int CHUNKS_PER_PAGE = PAGE_LENGTH / CHUNK_SIZE;

    // The fields of a chunk. The free chunks are linked like a stack too. ABOVE means nothing in a top chunk.
    private static final int BENEATH = 0;
    private static final int ABOVE = 1;
    private static final int OWNER = 2;
    private static final int FIELDS = 3;

    // What stands in for a page that was dropped.
    private static final long[] NO_LONGS = {};
    private static final int[] NO_INTS = {};

    private long[][] keys = {NO_LONGS};
    private int[][] handles = {NO_INTS};
    private int[][] chunkFields = {NO_INTS};
    private int pageCount;

    /** The chunks from this one on are neither in a stack nor linked as free. */
    private int chunkCount;

    private int firstFree = NO_CHUNK;

    static int chunkOf(int entry) {
        return entry >> CHUNK_SHIFT;
    }

    /** Returns where an entry lies in its page. */
    static int offset(int entry) {
        return entry & (PAGE_LENGTH - 1);
    }

    /** Returns where the chunk of an entry starts in its page. */
    static int chunkOffset(int entry) {
        return offset(entry) & -CHUNK_SIZE;
    }

    /** Makes room for so many entries, spread in any way over the buckets. */
    void reserve(int entries) {
        while (pageCount * CHUNKS_PER_PAGE < chunksFor(entries)) {
            if (pageCount == chunkFields.length) {
                // The directory that is tested grows last, so a failure part of the way is made up for next time.
                keys = Arrays.copyOf(keys, 2 * pageCount);
                handles = Arrays.copyOf(handles, 2 * pageCount);
                chunkFields = Arrays.copyOf(chunkFields, 2 * pageCount);
            }
            setPage(pageCount, new long[PAGE_LENGTH], new int[PAGE_LENGTH], new int[FIELDS * CHUNKS_PER_PAGE]);
            pageCount++;
        }
    }

    /** Tells whether so many entries would fit without the last page. */
    boolean hasSparePage(int entries) {
        return (pageCount - 1) * CHUNKS_PER_PAGE >= chunksFor(entries);
    }

    int chunkCount() {
        return chunkCount;
    }

    /** Returns the id of the bucket that has a chunk, or {@link #FREE}. */
    int owner(int chunk) {
        return field(chunk, OWNER);
    }

    /** Returns how many entries there are in a chunk that the bucket owns. */
    int countInChunk(Bucket bucket, int chunk) {
        return chunkOf(bucket.top) == chunk ? bucket.top - chunk * CHUNK_SIZE + 1 : CHUNK_SIZE;
    }

    long[] keyPage(int entry) {
        return keys[entry >> PAGE_SHIFT];
    }

    int[] handlePage(int entry) {
        return handles[entry >> PAGE_SHIFT];
    }

    long key(int entry) {
        return keyPage(entry)[offset(entry)];
    }

    int handle(int entry) {
        return handlePage(entry)[offset(entry)];
    }

    private void setHandle(int entry, int handle) {
        handlePage(entry)[offset(entry)] = handle;
    }

    /** Returns the top entry of the chunk under that of an entry, or {@link #EMPTY}. */
    int beneathChunk(int entry) {
        return topBeneath(chunkOf(entry));
    }

    /** Returns the entry under another, or {@link #EMPTY}. */
    int beneath(int entry) {
        return entry % CHUNK_SIZE == 0 ? beneathChunk(entry) : entry - 1;
    }

    void push(Bucket bucket, long key, int handle) {
        int top = bucket.top + 1;
        if ((top & (CHUNK_SIZE - 1)) == 0) {
            top = claimChunk(bucket) * CHUNK_SIZE;
        }
        keyPage(top)[offset(top)] = key;
        setHandle(top, handle);
        bucket.top = top;
        bucket.count++;
        bucket.minimum = Math.min(bucket.minimum, key);
        bucket.maximum = Math.max(bucket.maximum, key);
    }

    /** Removes an entry, and fills its place with the top one. */
    void remove(Bucket bucket, int entry) {
        int top = bucket.top;
        keyPage(entry)[offset(entry)] = key(top);
        setHandle(entry, handle(top));
        if ((top & (CHUNK_SIZE - 1)) == 0) {
            popChunk(bucket);
        } else {
            bucket.top--;
            bucket.count--;
        }
    }

    /** Removes the entries of the top chunk, and returns how many they were. */
    int popChunk(Bucket bucket) {
        int chunk = chunkOf(bucket.top);
        int popped = bucket.top - chunk * CHUNK_SIZE + 1;
        bucket.top = topBeneath(chunk);
        bucket.count -= popped;
        free(chunk);
        return popped;
    }

    /** Removes the entries of a chunk that is not the top one. */
    void removeInnerChunk(Bucket bucket, int chunk) {
        link(field(chunk, ABOVE), field(chunk, BENEATH));
        bucket.count -= CHUNK_SIZE;
        free(chunk);
    }

    /** Lets go of the last page, which is {@linkplain #hasSparePage spare}, if all its chunks are retired. */
    boolean dropLastPageIfRetired() {
        if (chunkCount > (pageCount - 1) * CHUNKS_PER_PAGE) {
            return false;
        }
        pageCount--;
        setPage(pageCount, NO_LONGS, NO_INTS, NO_INTS);
        return true;
    }

    /** Takes the last chunk, which is free, out of use. */
    void retireFreeChunk() {
        chunkCount--;
        int next = field(chunkCount, BENEATH);
        if (chunkCount == firstFree) {
            firstFree = next;
        } else {
            link(field(chunkCount, ABOVE), next);
        }
    }

    /** Takes the last chunk, which lies in a spare page, out of use, and copies its entries to a free one. */
    void retireChunkOf(Bucket owner) {
        chunkCount--;
        int chunk = chunkCount;
        int replacement = firstFree;
        firstFree = field(replacement, BENEATH);
        int from = chunk * CHUNK_SIZE;
        int to = replacement * CHUNK_SIZE;
        System.arraycopy(keyPage(from), offset(from), keyPage(to), offset(to), CHUNK_SIZE);
        System.arraycopy(handlePage(from), offset(from), handlePage(to), offset(to), CHUNK_SIZE);
        stack(replacement, field(chunk, BENEATH), owner.id());
        if (chunkOf(owner.top) == chunk) {
            owner.top += to - from;
        } else {
            link(field(chunk, ABOVE), replacement);
        }
    }

    /**
     * Each stack may waste all but one entry of a chunk, and a split holds on to one while it copies the entries out.
     */
    private static int chunksFor(int entries) {
        int wasted = (CHUNK_SIZE - 1) * Math.min(entries, WheelTree.MAXIMUM_BUCKETS);
        return (entries + wasted) / CHUNK_SIZE + 2;
    }

    private int claimChunk(Bucket bucket) {
        int chunk = firstFree;
        if (chunk == NO_CHUNK) {
            chunk = chunkCount;
            chunkCount++;
        } else {
            firstFree = field(chunk, BENEATH);
        }
        stack(chunk, chunkOf(bucket.top), bucket.id());
        return chunk;
    }

    private void free(int chunk) {
        stack(chunk, firstFree, FREE);
        firstFree = chunk;
    }

    private void stack(int chunk, int beneath, int owner) {
        setField(chunk, OWNER, owner);
        link(chunk, beneath);
    }

    private void link(int above, int beneath) {
        setField(above, BENEATH, beneath);
        if (beneath != NO_CHUNK) {
            setField(beneath, ABOVE, above);
        }
    }

    /** For {@link #NO_CHUNK} beneath, this comes to {@link #EMPTY}. */
    private int topBeneath(int chunk) {
        return field(chunk, BENEATH) * CHUNK_SIZE + CHUNK_SIZE - 1;
    }

    private int field(int chunk, int field) {
        return chunkFields[chunk >> (PAGE_SHIFT - CHUNK_SHIFT)][FIELDS * (chunk & (CHUNKS_PER_PAGE - 1)) + field];
    }

    private void setField(int chunk, int field, int value) {
        chunkFields[chunk >> (PAGE_SHIFT - CHUNK_SHIFT)][FIELDS * (chunk & (CHUNKS_PER_PAGE - 1)) + field] = value;
    }

    private void setPage(int page, long[] newKeys, int[] newHandles, int[] newChunkFields) {
        keys[page] = newKeys;
        handles[page] = newHandles;
        chunkFields[page] = newChunkFields;
    }
}
