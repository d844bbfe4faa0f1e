package beans;

public class Bean implements BeanMBean {
    public int getSize() { return 5; }
    public boolean isOpen() { return true; }
}
