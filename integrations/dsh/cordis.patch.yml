- insert:
    - id: sublane
      name: sublane-dsh
