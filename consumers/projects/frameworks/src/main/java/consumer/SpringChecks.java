package consumer;

import static consumer.Claims.check;

import io.tickloop.EventBase;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.scheduling.TaskScheduler;
import org.springframework.scheduling.concurrent.ConcurrentTaskScheduler;
import org.springframework.scheduling.support.CronTrigger;

final class SpringChecks {
    private SpringChecks() {}

    /** A shop whose upload ends only by an interrupt. */
    private static final class StuckShop implements Jobs.Shop {
        final CountDownLatch uploading = new CountDownLatch(1);
        final CountDownLatch expiriesDuringUpload = new CountDownLatch(3);
        final CompletableFuture<String> uploadEnded = new CompletableFuture<>();

        @Override
        public void uploadOrders() {
            uploading.countDown();
            try {
                new CountDownLatch(1).await();
            } catch (InterruptedException closing) {
                uploadEnded.complete("interrupted");
            }
        }

        @Override
        public void expireCarts() {
            if (uploading.getCount() == 0) {
                expiriesDuringUpload.countDown();
            }
        }
    }

    static void run() throws Exception {
        var shop = new StuckShop();
        EventBase base;
        Future<?> farOff;
        try (var context = new AnnotationConfigApplicationContext()) {
            context.registerBean(Jobs.Shop.class, () -> shop);
            context.register(Scheduling.class, Jobs.class);
            context.refresh();
            var scheduler = (ConcurrentTaskScheduler) context.getBean(TaskScheduler.class);
            base = EventBase.of((ScheduledExecutorService) scheduler.getConcurrentExecutor());
            farOff = scheduler.schedule(() -> {}, new CronTrigger("0 0 0 29 2 *"));

            shop.expiriesDuringUpload.await();
            check("Spring: one job ran three times while the other blocked", true, !shop.uploadEnded.isDone());
            check("Spring: the loop timed them", true, base.statistics().timeouts() >= 2);
        }
        check("Spring: the job that blocked, at the close", "interrupted", shop.uploadEnded.get());
        check("Spring: a cron job that was not due is cancelled", true, farOff.isCancelled());
    }
}
