@file:JvmName("Main")

package consumer

import io.tickloop.EventBase
import java.util.concurrent.CompletableFuture
import java.util.concurrent.TimeUnit
import java.util.concurrent.atomic.AtomicLong
import kotlinx.coroutines.Dispatchers
import kotlinx.coroutines.asCoroutineDispatcher
import kotlinx.coroutines.async
import kotlinx.coroutines.cancelAndJoin
import kotlinx.coroutines.delay
import kotlinx.coroutines.launch
import kotlinx.coroutines.runBlocking
import kotlinx.coroutines.withTimeout
import kotlinx.coroutines.yield

fun main() = runBlocking {
    val now = AtomicLong()
    EventBase.builder().clock { now.get() }.build().start().use { base ->
        fun timers() = CompletableFuture.supplyAsync({ base.statistics().pendingTimers() }, base).join()

        val answer = async(Dispatchers.Default) { slowAnswer(base) }
        withTimeout(30_000) {
            while (timers() == 0L) {
                yield()
            }
            base.execute { now.addAndGet(TimeUnit.MINUTES.toNanos(1)) }
            check(answer.await() == 42)
        }
        println("ok: a delay on the scheduled executor follows the base's clock")

        val sleeper = launch(base.asCoroutineDispatcher()) { delay(60_000) }
        check(timers() == 0L && sleeper.isActive)
        sleeper.cancelAndJoin()
        println("ok: one on the base itself uses no timer of the base")
    }
}
