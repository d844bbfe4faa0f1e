package beans;

public interface BeanMBean {
    int getSize();
}
