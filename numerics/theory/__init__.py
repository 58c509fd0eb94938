"""Mean-field theory of wide random networks. The public names are exported by `numerics`."""
