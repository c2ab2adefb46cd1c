begin read only;
