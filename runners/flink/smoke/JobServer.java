import org.apache.beam.runners.flink.FlinkJobServerDriver;

/** Beam's Flink job server. Its own main() does the same after setting up Google Cloud Storage. */
public class JobServer {
  public static void main(String[] args) {
    FlinkJobServerDriver.fromParams(args).run();
  }
}
