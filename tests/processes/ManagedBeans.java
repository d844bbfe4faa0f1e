import java.lang.management.ManagementFactory;
import java.lang.management.MemoryMXBean;
import javax.management.Attribute;
import javax.management.JMX;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import javax.management.openmbean.CompositeData;

/** The program's beans and the platform's, through the server and through proxies. */
public class ManagedBeans {
    public record Point(int x, String label) {}

    public interface CounterMXBean {
        int getCount();

        void setCount(int count);

        Point move(int distance);
    }

    public static class Counter implements CounterMXBean {
        private int count;

        public int getCount() { return count; }

        public void setCount(int count) { this.count = count; }

        public Point move(int distance) { return new Point(count + distance, "moved"); }
    }

    public static void main(String[] args) throws Exception {
        MBeanServer server = ManagementFactory.getPlatformMBeanServer();
        ObjectName name = new ObjectName("sample:type=Counter");
        server.registerMBean(new Counter(), name);
        server.setAttribute(name, new Attribute("Count", 4));
        System.out.println(server.getAttribute(name, "Count") + " " + JMX.newMXBeanProxy(server, name, CounterMXBean.class).move(3));
        CompositeData heap = (CompositeData) server.getAttribute(new ObjectName("java.lang:type=Memory"), "HeapMemoryUsage");
        System.out.println(heap.getCompositeType().keySet());
        System.out.println(ManagementFactory.getPlatformMXBean(server, MemoryMXBean.class).getHeapMemoryUsage().getMax() > 0);
    }
}
