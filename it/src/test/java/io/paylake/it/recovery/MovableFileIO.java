package io.paylake.it.recovery;

import io.paylake.warehouse.LocalFileIO;
import java.util.HashMap;
import java.util.Map;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.PositionOutputStream;
import org.apache.iceberg.io.SeekableInputStream;

/**
 * Keeps the locations under {@link #ROOT} in the folder that the catalog property {@code folder}
 * names. Iceberg records absolute locations, and with these a warehouse can be unpacked anywhere.
 */
public final class MovableFileIO implements FileIO {
  static final String ROOT = "movable://tables";

  private final LocalFileIO local = new LocalFileIO();
  private final Map<String, String> properties = new HashMap<>();

  @Override
  public void initialize(Map<String, String> given) {
    properties.putAll(given);
  }

  @Override
  public Map<String, String> properties() {
    return properties;
  }

  private String path(String location) {
    return properties.get("folder") + location.substring(ROOT.length());
  }

  @Override
  public InputFile newInputFile(String location) {
    return new Input(location, local.newInputFile(path(location)));
  }

  @Override
  public OutputFile newOutputFile(String location) {
    return new Output(location, local.newOutputFile(path(location)));
  }

  @Override
  public void deleteFile(String location) {
    local.deleteFile(path(location));
  }

  private record Input(String location, InputFile file) implements InputFile {
    @Override
    public long getLength() {
      return file.getLength();
    }

    @Override
    public SeekableInputStream newStream() {
      return file.newStream();
    }

    @Override
    public boolean exists() {
      return file.exists();
    }
  }

  private record Output(String location, OutputFile file) implements OutputFile {
    @Override
    public PositionOutputStream create() {
      return file.create();
    }

    @Override
    public PositionOutputStream createOrOverwrite() {
      return file.createOrOverwrite();
    }

    @Override
    public InputFile toInputFile() {
      return new Input(location, file.toInputFile());
    }
  }
}
