"""From a key to the list: sources propose, a position filters, the pipeline ranks and writes."""
